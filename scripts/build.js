// Builds dist/, the product. Without --package it also builds build/: every source and test file by itself, for tap.
import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, rmSync } from 'node:fs'
import { build } from 'esbuild'

const forPackage = process.argv.includes('--package')
const common = { platform: 'node', format: 'esm', target: 'node20.20', logLevel: 'warning' }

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

await buildFiles()
