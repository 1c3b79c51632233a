// Gets a checkout ready for `npm start` or `npm test`, doing only what is out of date.
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'

const run = (...args) => execFileSync(process.execPath, args, { stdio: ['ignore', 2, 2] })
const npm = (...args) => run(process.env.npm_execpath, ...args)

/** Runs `step` unless it has been run since `file` last changed. */
function afterChangeOf(file, step) {
  const stamp = `node_modules/.set-up-for-${file}`
  const hash = createHash('sha256').update(readFileSync(file)).digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === hash) return
  step()
  writeFileSync(stamp, hash)
}

afterChangeOf('package-lock.json', () =>
  npm('ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'),
)
if (process.argv.includes('--tests')) afterChangeOf('.taprc', () => npm('exec', 'tap', 'build'))
run('scripts/build.js')
