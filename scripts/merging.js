// esbuild gives each set of importers a chunk of its own, however small, and Node takes half a millisecond to load a
// file. A module that every entry imports has the same importers as any other such, so they all share one chunk.
import { readFileSync } from 'node:fs'
import { relative, sep } from 'node:path'

const SMALL_CHUNK_BYTES = 20_000

const isOurs = (path) => !path.includes('node_modules') && !path.includes(':')

/** A module, and all that it loads at once. */
function loadedWith(path, inputs, found = new Set()) {
  if (found.has(path)) return found
  found.add(path)
  for (const imported of inputs[path].imports)
    if (imported.kind !== 'dynamic-import' && !imported.external) loadedWith(imported.path, inputs, found)
  return found
}

/**
 * A plugin that makes one chunk of the small ones that the modules in `after` load, going by the metafile of a build
 * without it. What `before` loads stays apart, and so does whatever would bring a library along.
 */
export function mergingChunks({ inputs, outputs }, { before, after }) {
  const loadedBy = (paths) => paths.flatMap((path) => [...loadedWith(path, inputs)])
  const early = new Set(loadedBy(before))
  const scattered = Object.values(outputs)
    .filter(({ entryPoint, bytes }) => !entryPoint && bytes < SMALL_CHUNK_BYTES)
    .flatMap((chunk) => Object.keys(chunk.inputs))
  const needed = new Set(loadedBy(after))
  const chosen = scattered.filter((path) => needed.has(path) && loadedBy([path]).every(isOurs))
  const merged = new Set(loadedBy(chosen).filter((path) => !early.has(path)))

  return {
    name: 'merging-chunks',
    setup(bundler) {
      bundler.onResolve({ filter: /^merged$/ }, ({ path }) => ({ path, namespace: 'merged' }))
      bundler.onLoad({ filter: /./, namespace: 'merged' }, () => ({
        contents: [...merged].map((path) => `import './${path}'`).join('\n'),
        resolveDir: '.',
      }))
      bundler.onLoad({ filter: /\.ts$/ }, (file) => {
        const path = relative('.', file.path).replaceAll(sep, '/')
        if (!isOurs(path) || early.has(path) || merged.has(path)) return undefined
        return { contents: `${readFileSync(path, 'utf8')}\nimport 'merged'`, loader: 'ts' }
      })
    },
  }
}
