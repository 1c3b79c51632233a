// `npm run test:agents`: installs the agents named in AGENTS. With one after another, it runs this folder's tests, or
// the scripts that it is given, offline.
import { readdirSync } from 'node:fs'
import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { nodeAdvice, PRESETS } from '../../src/protocols/acp/presets.js'
import { AGENTS } from './agents.js'
import { install } from './install.js'
import { obstacle, runOffline } from './offline.js'

const here = fileURLToPath(new URL('.', import.meta.url))
const SCRIPTS =
  process.argv.length > 2
    ? process.argv.slice(2).map((path) => resolve(path))
    : readdirSync(here).flatMap((file) => (file.endsWith('.test.js') ? here + file : []))

function refuse(why) {
  console.error(why)
  process.exit(1)
}

const names = process.env.AGENTS?.match(/[^,\s]+/g) ?? ['claude', 'gemini']
for (const name of names) {
  if (!Object.hasOwn(AGENTS, name)) refuse(`AGENTS names "${name}", but there are: ${Object.keys(AGENTS).join(', ')}.`)
}
const why = obstacle()
if (why) refuse(`Real agents are run only in a network namespace, so that they cannot phone home, and ${why}.`)

const { TAP_TIMEOUT = '600', TAP_GREP = '' } = process.env
const results = []
for (const name of names) {
  await install(name)
  let passed = true
  for (const script of SCRIPTS)
    passed = (await runOffline(script, { env: { AGENT: name, TAP_TIMEOUT, TAP_GREP } })) && passed
  results.push(`# ${name}: ${passed ? 'passed' : `FAILED. ${nodeAdvice(PRESETS[name]) ?? ''}`}`)
  if (!passed) process.exitCode = 1
}
console.log(results.join('\n'))
