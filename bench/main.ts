// `npm run bench [-- WORDS]`: runs the scenarios whose names hold all the words, each at its size and at ten times that.
// Every answer is checked. It exits 1 if a figure is past a scenario's `aims`, or grows with the size. Linux only.
import { availableParallelism, cpus, loadavg } from 'node:os'
import { aimAtMost } from '../test/support/aims.js'
import { SEED } from './inputs.js'
import { scoped } from './measure.js'
import content from './scenarios/content.js'
import messaging from './scenarios/messaging.js'
import state from './scenarios/state.js'
import turns from './scenarios/turns.js'
import viewers from './scenarios/viewers.js'
import web from './scenarios/web.js'

/** The cost of one unit of work, such as "µs a chunk" or a turn's median. */
const UNIT_COST = / a \w+$|^p50 | to (prompt|send) /
/** A cost that grew with the square of the work would be ten times as high; noise stays below this. */
const MAX_GROWTH = 2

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
for (const { name, size, run, aims = {} } of chosen) {
  try {
    const usual = await scoped((scope) => run(scope, size))
    const tenfold = size ? await scoped((scope) => run(scope, size * 10)) : {}
    for (const figure of Object.keys(usual).filter((key) => usual[key] !== undefined)) {
      console.log(`| ${name} | ${size ?? ''} | ${figure} | ${rounded(usual[figure])} | ${rounded(tenfold[figure])} |`)
      const what = `"${figure}" of "${name}"`
      if (aims[figure]) aimAtMost(aims[figure], Math.max(usual[figure], tenfold[figure] ?? 0), what)
      if (size && UNIT_COST.test(figure))
        aimAtMost(MAX_GROWTH * usual[figure], tenfold[figure], `${what} at ten times the size`)
    }
  } catch (error) {
    console.log(`| ${name} | | FAILED: ${error.message.split('\n')[0]} | | |`)
    console.error(error)
    process.exitCode = 1
  }
}
process.exit()
