// Builds dist/, the product: bundled, because each thread would otherwise find and read hundreds of files at its start.
// With --package it adds the type declarations. Without, it also builds build/: each source and test file, for tap.
import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { brotliCompressSync, constants, gzipSync } from 'node:zlib'
import { build } from 'esbuild'
import { mergingChunks } from './merging.js'
import { byRequire, leanFastify, withoutZodLocales } from './slimming.js'

const common = { platform: 'node', format: 'esm', target: 'node20.20', logLevel: 'warning' }

/** Left out of the bundle: the dependencies, which are native or find their own files. zod is one only for its types. */
const EXTERNAL = Object.keys(JSON.parse(readFileSync('package.json', 'utf8')).dependencies).filter(
  (name) => name !== 'zod',
)

/** Each group is bundled by itself. What two groups shared would be cut into dozens of files, and each costs a start. */
const GROUPS = [
  {
    entryPoints: { 'tia-gateway': 'bin/tia-gateway.ts', index: 'src/index.ts' },
    start: { before: ['bin/tia-gateway.ts', 'src/cli/main.ts'], after: ['src/cli/run.ts'] },
  },
  {
    entryPoints: { worker: 'src/supervisor/worker.ts' },
    start: {
      before: ['src/supervisor/worker.ts'],
      after: ['src/channels/channel-thread.ts', 'src/channels/http/channel.ts', 'src/channels/messaging/channel.ts'],
    },
  },
  {
    entryPoints: {
      'mcp-bridge': 'src/protocols/acp/mcp-bridge.ts',
      'render-worker': 'src/markup/render-worker.ts',
      'media-worker': 'src/media/media-worker.ts',
    },
  },
]

async function buildProduct() {
  rmSync('dist', { recursive: true, force: true })
  const results = await Promise.all(GROUPS.map(bundle))
  writeFileSync('dist/LICENSES.txt', licensesOf(results.flatMap(({ metafile }) => Object.keys(metafile.inputs))))
}

async function bundle({ entryPoints, start }) {
  const options = optionsFor(entryPoints)
  if (start) options.plugins.push(mergingChunks((await build({ ...options, write: false })).metafile, start))
  return build(options)
}

function optionsFor(entryPoints) {
  return {
    ...common,
    entryPoints,
    outdir: 'dist',
    bundle: true,
    splitting: true,
    metafile: true,
    minifyWhitespace: true,
    lineLimit: 200,
    legalComments: 'none',
    mainFields: ['module', 'main'],
    external: EXTERNAL,
    plugins: [leanFastify, byRequire, withoutZodLocales],
    // Without the global, the ACP SDK yields with `setImmediate`. With it, each session thread would load all of undici.
    define: { MessageChannel: 'undefined' },
    banner: {
      js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
    },
  }
}

/** The web chat, with compressed copies for the gateway to serve as they are. */
async function buildWeb() {
  const { metafile } = await build({
    entryPoints: [
      { in: 'web/main.tsx', out: 'app' },
      { in: 'web/styles/index.css', out: 'app' },
      { in: 'web/styles/dashboard.css', out: 'dashboard' },
    ],
    outdir: 'dist/web',
    format: 'esm',
    target: ['chrome123', 'firefox120', 'safari17.5'],
    bundle: true,
    // The dashboard is fetched when it is opened. What it shares with the chat becomes chunk.js.
    splitting: true,
    chunkNames: '[name]',
    minify: true,
    metafile: true,
    legalComments: 'none',
    logLevel: 'warning',
    // @ai-sdk/react pins its own copy of `ai`; one is enough.
    alias: { ai: 'ai' },
    plugins: [withoutZodLocales],
  })
  for (const path of Object.keys(metafile.outputs)) {
    const content = readFileSync(path)
    writeFileSync(`${path}.gz`, gzipSync(content, { level: 9 }))
    writeFileSync(`${path}.br`, brotliCompressSync(content, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } }))
  }
  writeFileSync('dist/web/LICENSES.txt', licensesOf(Object.keys(metafile.inputs)))
}

/** The licence of every package that went into the bundle. */
function licensesOf(inputs) {
  const folders = new Set(inputs.flatMap((path) => path.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []))
  const notices = [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'))
    const file = readdirSync(folder).find((entry) => /^licen[sc]e/i.test(entry))
    return `${name} ${version} (${license})\n\n${file ? readFileSync(`${folder}/${file}`, 'utf8') : ''}`
  })
  return notices.join(`\n${'-'.repeat(80)}\n`)
}

/** The channels' registry also leads to their code, and so to every platform's library. */
const onlySettings = {
  name: 'only-settings',
  setup: (bundler) => bundler.onResolve({ filter: /\/(connector|channel)\.js$/ }, () => ({ external: true })),
}

/** What a config's `$schema` points to. */
async function buildSchema() {
  const outfile = 'dist/json-schema.js'
  await build({
    ...common,
    entryPoints: ['src/config/json-schema.ts'],
    outfile,
    bundle: true,
    packages: 'external',
    plugins: [onlySettings],
  })
  const { configJsonSchema } = await import(`../${outfile}`)
  writeFileSync('dist/config.schema.json', JSON.stringify(await configJsonSchema({ lenient: true }), null, 2))
  rmSync(outfile)
}

async function buildFiles() {
  rmSync('build', { recursive: true, force: true })
  await build({
    ...common,
    entryPoints: ['package.json', ...['src', 'test', 'bench'].filter(existsSync).map((folder) => `${folder}/**/*.ts`)],
    loader: { '.json': 'copy' },
    outdir: 'build',
    outbase: '.',
    sourcemap: 'inline',
  })
}

function buildTypes() {
  const tsc = createRequire(import.meta.url).resolve('typescript/bin/tsc')
  execFileSync(process.execPath, [tsc, '--declaration', '--emitDeclarationOnly', '--outDir', 'dist/types'], {
    stdio: 'inherit',
  })
}

await buildProduct()
await buildSchema()
await buildWeb()
if (process.argv.includes('--package')) buildTypes()
else await buildFiles()
