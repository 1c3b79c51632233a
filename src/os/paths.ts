import { lstatSync, readlinkSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path'
import { codeOf } from '../base/errors.js'

/** Where a path leads once all links are followed, also if nothing is there yet. */
export function realPath(path: string): string {
  try {
    // Asking first is far cheaper than an error, and most words of a long command name no file.
    if (dirname(path) === path || entryAt(path)) return realpathSync.native(path)
  } catch (error) {
    if (codeOf(error) !== 'ENOENT' || dirname(path) === path) throw error
  }
  const folder = realPath(dirname(path))
  const here = join(folder, basename(path))
  const target = linkTarget(here)
  // A write to a link whose target is missing would create that target.
  return target === undefined ? here : realPath(under(folder, target))
}

/** Like `resolve`, but leaves `..` alone, since after a link it does not undo the step before. */
export const under = (folder: string, path: string): string => (isAbsolute(path) ? path : `${folder}${sep}${path}`)

const entryAt = (path: string): ReturnType<typeof lstatSync> => lstatSync(path, { throwIfNoEntry: false })

function linkTarget(path: string): string | undefined {
  try {
    return entryAt(path)?.isSymbolicLink() ? readlinkSync(path) : undefined
  } catch {
    return undefined
  }
}

/** Compares the paths as written. */
export function isInside(folder: string, path: string): boolean {
  const steps = relative(resolve(folder), path)
  return steps !== '..' && !steps.startsWith(`..${sep}`) && !isAbsolute(steps)
}
