// `npm run chaos`. Exits 1 if any count that must be 0 is not, or a recovery is slower than its aim.
import { Command, InvalidArgumentError } from 'commander'
import { campaign } from './campaign.js'
import { report } from './report.js'

const atLeast = (least) => (typed) => {
  if (/^\d+$/.test(typed) && Number(typed) >= least) return Number(typed)
  throw new InvalidArgumentError(`It must be a whole number from ${least} up.`)
}

const size = new Command('npm run chaos --')
  .option('--seed <n>', 'fixes the messages and faults, though not their timing', atLeast(0), 1)
  .option('--messages <n>', 'how many messages', atLeast(1), 10_000)
  .option('--faults <n>', 'how many faults', atLeast(0), 1000)
  .option('--chats <n>', 'chats on each channel', atLeast(1), 20)
  .option('--rounds <n>', 'how often each recovery is timed', atLeast(0), 3)
  .parse()
  .opts()

const startedAt = Date.now()
const seconds = () => Math.round((Date.now() - startedAt) / 1000)
let tenths = 0
function onProgress(share) {
  if (share * 10 >= tenths + 1) console.error(`${++tenths * 10}% after ${seconds()} s`)
}

const teardowns = []
async function leave(status) {
  for (const teardown of teardowns.splice(0)) await teardown()
  // The fakes' libraries leave timers running.
  process.exit(status)
}

process.once('SIGINT', () => leave(130))
await campaign({ teardown: (step) => teardowns.push(step) }, size, onProgress)
  .then((record) => report(record, { seed: size.seed, seconds: seconds() }))
  .then(
    () => leave(process.exitCode),
    (error) => console.error(error) ?? leave(1),
  )
