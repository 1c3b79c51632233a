/** Whether the commands that agents run there are written for a POSIX shell. */
export const hasPosixShell = (platform = process.platform): boolean => platform !== 'win32'
