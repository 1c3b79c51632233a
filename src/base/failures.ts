import { codeOf, GatewayError, messageOf } from './errors.js'

export const MAKE_ROOM = 'The disk is full, or a limit on file sizes is reached. Make room there.'
export const ALLOW_WRITING = 'This user must be able to read and write there: check the owner, the mode and the mount.'

const REMEDIES: Record<string, string> = {
  ENOSPC: MAKE_ROOM,
  EDQUOT: MAKE_ROOM,
  EFBIG: MAKE_ROOM,
  EACCES: ALLOW_WRITING,
  EPERM: ALLOW_WRITING,
  EROFS: ALLOW_WRITING,
  ENOTDIR: 'A file stands where a folder belongs. Move it away.',
}

export const remedyFor = (error: unknown): string | undefined => REMEDIES[String(codeOf(error))]

/** The error as a person can act on it, or `undefined` if it is a defect of ours. */
export function explainFailure(error: unknown): GatewayError | undefined {
  if (error instanceof GatewayError) return error
  const { syscall } = Object(error) as NodeJS.ErrnoException
  if (!syscall) return undefined
  if (syscall === 'uv_cwd') return new GatewayError('SYSTEM_FAILED', 'The current directory is gone. Go to another.')
  return new GatewayError('SYSTEM_FAILED', `${messageOf(error)}. ${remedyFor(error) ?? ''}`.trim())
}
