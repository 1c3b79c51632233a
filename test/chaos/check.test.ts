// Each check must be able to fail. A sound record is doctored, one way at a time.
import t from 'tap'
import { PNG } from '../support/samples.js'
import { check, faultsIn } from './check.js'
import { sightingsIn } from './jobs.js'

const CUT = { text: 'This turn was interrupted. Send /retry to run it again.' }
const answer = (n) => ({ text: `done-job${n}` })
const picture = (n) => ({ files: [Buffer.concat([PNG, Buffer.from(`job${n}`)])] })

/** The counts that are not 0, once `doctor` has been at a record in which job3 was cut. */
function countsAfter(doctor, channel = 'lark') {
  const jobs = ['quick', 'picture', 'slow', 'upload'].map((kind, n) => ({ name: `job${n + 1}`, kind }))
  const shown = [answer(1), picture(2), answer(2), CUT, { text: 'heard: [Attached: /a/job4.bin (text/plain)]' }]
  const chat = { id: 'a', channel, jobs, shown, streams: [] }
  const other = { id: 'b', channel, jobs: [{ name: 'job5', kind: 'quick' }], shown: [answer(5)], streams: [] }
  const runs = [chat, other].flatMap(({ id, jobs }) =>
    jobs.map(({ name }) => ({ name, sessionId: id, fileIntact: true })),
  )
  const record = { runs, leftOver: [], unprovoked: [], violations: [], struck: { 'gateway killed': 1 } }
  doctor({ ...record, ...chat, other })
  const chats = [chat, other].map((one) => ({
    ...one,
    seen: one.shown.flatMap(sightingsIn),
    streamed: one.streams.flatMap(sightingsIn),
  }))
  const found = Object.entries(check({ ...record, chats }))
  return Object.fromEntries(found.flatMap(([count, cases]) => (cases.length > 0 ? [[count, cases.length]] : [])))
}

const neverArrives =
  (fields) =>
  ({ jobs }) =>
    jobs.push({ name: 'job6', kind: 'quick', ...fields })
const inGap = neverArrives({ stored: false, struckInTransit: true })
function ranAndVanished(record) {
  inGap(record)
  record.runs.push({ name: 'job6', sessionId: 'a' })
}
const answerRepeated = ({ shown }) => shown.push(answer(1))

const CASES = [
  ['an answer is missing', 'lost', ({ shown }) => shown.shift()],
  ['a cut turn is not reported', 'lost', ({ shown }) => shown.splice(3, 1)],
  ['a picture is missing', 'lost', ({ shown }) => shown.splice(1, 1)],
  ['a picture is damaged', 'lost', ({ shown }) => shown[1].files[0].fill(0, 9, 12)],
  ['a file reaches the agent damaged', 'lost', ({ runs }) => Object.assign(runs[3], { fileIntact: false })],
  ['a message is dropped where there is no gap', 'lost', inGap],
  ['a message is dropped with no fault near', 'lost', neverArrives({ stored: false }), 'wechat'],
  ['a stored message is dropped', 'lost', neverArrives({ stored: true, struckInTransit: true }), 'wechat'],
  ['a crash meets a message on its way', 'intake gap', inGap, 'wechat'],
  ['WhatsApp drops a plain message', 'lost', inGap, 'whatsapp'],
  ['a message that ran is gone from the store', 'lost', ranAndVanished, 'wechat'],
  ['an answer has no run on record', 'lost', ({ runs }) => runs.shift()],
  ['a prompt is repeated', 'run twice', ({ runs }) => runs.push(runs[0])],
  ['prompts are swapped', 'out of order', ({ runs }) => runs.splice(0, 2, runs[1], runs[0])],
  ['answers are swapped', 'out of order', ({ shown }) => shown.splice(2, 0, shown.shift())],
  ['turns overlap', 'out of order', ({ runs }) => Object.assign(runs[1], { overlapped: true })],
  ['an answer strays', 'wrong chat', ({ other }) => other.shown.push(answer(1))],
  ['a picture strays', 'wrong chat', ({ other }) => other.shown.push(picture(2))],
  ['a stream strays', 'wrong chat', ({ other }) => other.streams.push(answer(1))],
  ['a prompt strays', 'wrong chat', ({ runs }) => Object.assign(runs[4], { sessionId: 'a' })],
  ['a prompt comes from nobody', 'wrong chat', ({ runs }) => runs.push({ text: '/approve' })],
  ['an answer is repeated', 'shown twice', answerRepeated],
  ['a failure line is repeated', 'shown twice', ({ shown }) => shown.push(CUT)],
  ['a message ends in two ways', 'shown twice', ({ shown }) => shown.push({ ...CUT, replyTo: 'job1' }), 'ws'],
  ['an answer is repeated where sends have no key', 'repeated send', answerRepeated, 'telegram'],
  ['a process stays', 'left-over processes', ({ leftOver }) => leftOver.push(1234)],
  ['an actor crashes unprovoked', 'crashes of its own', ({ unprovoked }) => unprovoked.push('channel/lark')],
  ['a fake objects', 'platform rules broken', ({ violations }) => violations.push('overlapping polls')],
]

t.same(
  countsAfter(() => {}),
  {},
  'a sound record has no counts',
)
for (const [what, count, doctor, channel] of CASES) t.same(countsAfter(doctor, channel), { [count]: 1 }, what)
t.same(
  countsAfter(({ shown }) => shown.splice(0, 4, ...shown.slice(1, 4), CUT), 'telegram'),
  { lost: 1, 'repeated send': 1 },
  'a repeated failure line does not cover the loss of another answer',
)
t.same(
  countsAfter(({ shown }) => shown.push(answer(1), answer(2)), 'telegram'),
  { 'shown twice': 1, 'repeated send': 2 },
  'more repeats than faults are no gap',
)
t.same(faultsIn({ lost: ['a'], 'repeated send': ['b'], 'intake gap': ['c'] }), ['lost: a'], 'the gaps fail no run')
