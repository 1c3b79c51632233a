// `npm run bench [-- WORDS]`: runs the scenarios whose names hold all the words, each at its size and at ten times that.
// Every answer is checked. Figures are for one unit of work, so they should not grow with the size. Linux only.
import { availableParallelism, cpus, loadavg } from 'node:os'
import { SEED } from './inputs.js'
import { scoped } from './measure.js'
import content from './scenarios/content.js'
import messaging from './scenarios/messaging.js'
import state from './scenarios/state.js'
import turns from './scenarios/turns.js'
import viewers from './scenarios/viewers.js'
import web from './scenarios/web.js'

const words = process.argv.slice(2)
const chosen = [...state, ...turns, ...viewers, ...messaging, ...content, ...web].filter(({ name }) =>
  words.every((word) => name.includes(word)),
)
if (chosen.length === 0) {
  console.error(`No scenario has "${words.join(' ')}" in its name. docs/performance.md lists them.`)
  process.exit(1)
}
const rounded = (value) => (value === undefined ? '' : Number(value.toPrecision(3)))

console.log(
  `Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0].model}, load ${loadavg()[0]}, SEED=${SEED}\n`,
)
console.log('| Scenario | Size | Figure | At that size | At ten times |\n|---|---|---|---|---|')
for (const { name, size, run } of chosen) {
  try {
    const usual = await scoped((scope) => run(scope, size))
    const tenfold = size ? await scoped((scope) => run(scope, size * 10)) : {}
    for (const figure of Object.keys(usual).filter((key) => usual[key] !== undefined)) {
      console.log(`| ${name} | ${size ?? ''} | ${figure} | ${rounded(usual[figure])} | ${rounded(tenfold[figure])} |`)
    }
  } catch (error) {
    console.log(`| ${name} | | FAILED: ${error.message.split('\n')[0]} | | |`)
    console.error(error)
    process.exitCode = 1
  }
}
process.exit()
