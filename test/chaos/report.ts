import { mkdtempSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { aimAtMost } from '../support/aims.js'
import { breachesIn, COUNTED_APART, check } from './check.js'

/** Prints the counts, and keeps the evidence of a run that failed. Sets the exit status. */
export function report({ log, ...record }, { seed, seconds }) {
  const found = check(record)
  const jobs = record.chats.flatMap((chat) => chat.jobs)
  const seen = record.chats.flatMap((chat) => chat.seen)
  const whole = new Set(seen.filter(({ type, cut }) => type === 'answer' && !cut).map(({ name }) => name))
  console.log(`Seed ${seed}, Node ${process.version}, ${record.chats.length} chats, ${seconds} s`)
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
  console.log(`${jobs.filter(({ passedOn }) => passedOn).length} reached WhatsApp only by way of the phone`)
  for (const [what, times] of Object.entries(record.recoveries).sort()) {
    const sorted = times.toSorted((a, b) => a - b)
    console.log(`Serving again, ${what}: ${sorted.join(', ')} ms`)
    aimAtMost(what.startsWith('gateway') ? 1000 : 500, sorted[sorted.length >> 1], `the median for "${what}"`)
  }

  const breaches = breachesIn(found)
  if (breaches.length === 0) return
  const folder = mkdtempSync(join(tmpdir(), 'chaos-'))
  writeFileSync(join(folder, 'record.json'), JSON.stringify(record))
  writeFileSync(join(folder, 'gateway.log'), log.join('\n'))
  console.log(`${breaches.slice(0, 50).join('\n')}\nThe record and the gateway's log are in ${folder}.`)
  process.exitCode = 1
}
