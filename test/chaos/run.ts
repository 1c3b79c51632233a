// `npm run chaos`. Exits 1 if any count that must be 0 is not.
import { mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Command, InvalidArgumentError } from 'commander'
import { campaign } from './campaign.js'
import { COUNTED_APART, check, faultsIn } from './check.js'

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

function report({ log, ...record }) {
  const found = check(record)
  const jobs = record.chats.flatMap((chat) => chat.jobs)
  const seen = record.chats.flatMap((chat) => chat.seen)
  const whole = new Set(seen.filter(({ type, cut }) => type === 'answer' && !cut).map(({ name }) => name))
  console.log(`Seed ${size.seed}, Node ${process.version}, ${record.chats.length} chats, ${seconds()} s`)
  console.log(`${jobs.length} messages, of which ${whole.size} got their whole answer`)
  console.log(`${jobs.filter(({ calm }) => calm).length} were written in the calm after the last fault`)
  console.log(`${record.runs.filter(({ merged }) => merged).length} were merged with others`)
  const struck = {}
  for (const { fault } of record.strikes) struck[fault] = (struck[fault] ?? 0) + 1
  console.table(struck)
  console.table(Object.fromEntries(Object.entries(found).map(([count, cases]) => [count, cases.length])))
  for (const count of COUNTED_APART) {
    const channels = found[count].map((what) => what.split(':')[0])
    for (const one of new Set(channels)) console.log(`${count} on ${one}: ${channels.filter((c) => c === one).length}`)
  }
  const exposed = record.chats.filter(({ hasGap }) => hasGap).flatMap((chat) => chat.jobs)
  console.log(`${exposed.length} messages went through a WeChat that repeats nothing`)
  for (const [what, times] of Object.entries(record.recoveries).sort()) {
    console.log(`Serving again, ${what}: ${times.toSorted((a, b) => a - b).join(', ')} ms`)
  }

  const faults = faultsIn(found)
  if (faults.length === 0) return 0
  const folder = mkdtempSync(join(tmpdir(), 'chaos-'))
  writeFileSync(join(folder, 'record.json'), JSON.stringify(record))
  writeFileSync(join(folder, 'gateway.log'), log.join('\n'))
  console.log(`${faults.slice(0, 50).join('\n')}\nThe record and the gateway's log are in ${folder}.`)
  return 1
}

const teardowns = []
async function leave(status) {
  for (const teardown of teardowns.splice(0)) await teardown()
  // The fakes' libraries leave timers running.
  process.exit(status)
}

process.once('SIGINT', () => leave(130))
await campaign({ teardown: (step) => teardowns.push(step) }, size, onProgress)
  .then(report)
  .catch((error) => console.error(error) ?? 1)
  .then(leave)
