import module from 'node:module'

const LOADED_AFTER_MS = 1500

/** Where Node can, this saves the compiling at every start but the first. It holds for what this thread loads later. */
export function cacheCompiledCode(): void {
  module.enableCompileCache?.()
  // By itself Node writes the cache only at an orderly exit, and it is the start after a crash that must be quick.
  setTimeout(() => module.flushCompileCache?.(), LOADED_AFTER_MS).unref()
}
