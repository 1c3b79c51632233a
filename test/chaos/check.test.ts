// Each check must be able to fail. A sound record is doctored, one way at a time.
import t from 'tap'
import { PNG } from '../support/samples.js'
import { isStruckInTransit } from './causes.js'
import { breachesIn, check } from './check.js'
import { sightingsIn } from './jobs.js'

const CUT = { text: 'This turn was interrupted. Send /retry to run it again.' }
const answer = (n) => ({ text: `done-job${n}` })
const picture = (n) => ({ files: [Buffer.concat([PNG, Buffer.from(`job${n}`)])] })

const SECOND = 1000
const killed = (at, fields) => ({ fault: 'gateway killed', from: at * SECOND, to: at * SECOND + 10, ...fields })

/** The counts that are not 0, once `doctor` has been at a record in which job N ran at second 10 N, and job3 was cut. */
function countsAfter(doctor, channel = 'lark', traits = {}) {
  const jobs = ['quick', 'picture', 'slow', 'upload'].map((kind, n) => ({ name: `job${n + 1}`, kind, writtenAt: 0 }))
  const shown = [answer(1), picture(2), answer(2), CUT, { text: 'heard: [Attached: /a/job4.bin (text/plain)]' }]
  const chat = { id: 'a', channel, jobs, shown, streams: [], lastFailureAt: 99 * SECOND, ...traits }
  const other = { id: 'b', channel, jobs: [{ name: 'job5', kind: 'quick' }], shown: [answer(5)], streams: [] }
  const runs = [chat, other]
    .flatMap(({ id, jobs }) => jobs.map(({ name }) => ({ name, sessionId: id, fileIntact: true, pid: 7 })))
    .map((run, turn) => ({ ...run, turn, at: (turn + 1) * 10 * SECOND }))
  const record = { runs, leftOver: [], unprovoked: [], violations: [], strikes: [killed(32)] }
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
const asksFirst = ({ jobs }) => Object.assign(jobs[0], { kind: 'approval' })
const struck =
  (...list) =>
  ({ strikes }) =>
    strikes.splice(0, 1, ...list)
const inCalm =
  (index) =>
  ({ jobs }) =>
    Object.assign(jobs[index], { calm: true })
const bothFail = ({ shown }) => shown.splice(4, 1, CUT)
/** One line for job3 and job4. */
const oneLine = ({ shown }) => shown.pop()
function mergedAndCut(record) {
  oneLine(record)
  record.runs[3].turn = record.runs[2].turn
}
/** Neither job3 nor job4 ran, and each had a line. So had a scheduled run, after the next answer. */
function scheduleCutToo({ jobs, runs, shown, strikes }) {
  jobs.push({ name: 'job6', kind: 'quick' }, { name: 'job7', kind: 'schedule', writtenAt: 0 })
  runs.splice(2, 2, { name: 'job6', sessionId: 'a', turn: 2, at: 40 * SECOND })
  shown.splice(4, 1, CUT, answer(6), CUT)
  strikes.push(killed(45))
}
const GAP = ['wechat', { hasGap: true }]
const MERGES = ['lark', { merges: true }]

const SOUND = [
  ['a sound record has no counts', () => {}],
  [
    'a question is shown',
    (record) => [asksFirst(record), record.shown.unshift({ text: 'asks for permission: touch job1' })],
  ],
  ['a fault cuts a turn before its question', ({ jobs }) => Object.assign(jobs[2], { kind: 'approval' })],
  ['a turn fails because it hung', ({ jobs, strikes }) => [strikes.pop(), Object.assign(jobs[2], { kind: 'hang' })]],
  ['a turn is cut before its agent has it', ({ runs }) => runs.splice(2, 1)],
  [
    'of two faults, only the first fits the earlier of two turns',
    (record) => {
      bothFail(record)
      record.runs.splice(3, 1)
      record.runs.push({ name: 'job6', sessionId: 'a', pid: 9, turn: 9, at: 120 * SECOND })
      record.jobs.push({ name: 'job6', kind: 'schedule' })
      record.shown.push(answer(6))
      Object.assign(record.runs[2], { endedAt: 110 * SECOND })
      struck(killed(32), killed(33, { fault: 'agent killed', pid: 8 }))(record)
    },
  ],
  ['a message of the calm is answered', inCalm(3)],
  ['one line ends a merged turn', mergedAndCut, ...MERGES],
  ['a scheduled run is cut after two others', scheduleCutToo, ...MERGES],
]

const CASES = [
  ['an answer is missing', 'lost', ({ shown }) => shown.shift()],
  ['a cut turn is not reported', 'lost', ({ shown }) => shown.splice(3, 1)],
  ['a scheduled run is cut without a line', 'lost', ({ jobs }) => jobs.push({ name: 'job6', kind: 'schedule' })],
  ['a picture is missing', 'lost', ({ shown }) => shown.splice(1, 1)],
  ['a question is never shown', 'lost', asksFirst],
  ['one line is to end two turns', 'lost', oneLine, ...MERGES],
  [
    'a merged message is not answered',
    'lost',
    ({ runs, shown }) => [shown.shift(), Object.assign(runs[1], { turn: 0 })],
    ...MERGES,
  ],
  ['a turn fails with no fault', 'failed without a fault', struck()],
  ['a turn fails after a fault', 'failed without a fault', struck(killed(25))],
  ['a turn fails before a fault', 'failed without a fault', struck(killed(45))],
  [
    'a turn fails that its agent had ended',
    'failed without a fault',
    ({ runs }) => Object.assign(runs[2], { endedAt: runs[2].at }),
  ],
  ['a turn fails over a fault of a channel', 'failed without a fault', struck(killed(32, { fault: 'channel threw' }))],
  ['a turn fails with another agent', 'failed without a fault', struck(killed(32, { fault: 'agent killed', pid: 8 }))],
  [
    'a turn fails unrun, with no fault',
    'failed without a fault',
    ({ runs, strikes }) => [runs.splice(2, 1), strikes.pop()],
  ],
  [
    'two turns fail over one fault',
    'failed without a fault',
    (record) => [bothFail(record), struck(killed(39.5))(record)],
  ],
  ['a turn of the calm fails, however near a fault', 'failed without a fault', inCalm(2)],
  [
    'a message of the calm shares the line of a turn that hung',
    'failed without a fault',
    (record) => [mergedAndCut(record), Object.assign(record.jobs[2], { kind: 'hang' }), inCalm(3)(record)],
    ...MERGES,
  ],
  [
    'a message of the calm is dropped, however near a fault',
    'lost',
    (record) => [inGap(record), inCalm(4)(record)],
    ...GAP,
  ],
  ['a picture is damaged', 'lost', ({ shown }) => shown[1].files[0].fill(0, 9, 12)],
  ['a file reaches the agent damaged', 'lost', ({ runs }) => Object.assign(runs[3], { fileIntact: false })],
  ['a message is dropped where there is no gap', 'lost', inGap],
  ['a message is dropped with no fault near', 'lost', neverArrives({ stored: false }), ...GAP],
  ['a stored message is dropped', 'lost', neverArrives({ stored: true, struckInTransit: true }), ...GAP],
  ['a crash meets a message on its way', 'intake gap', inGap, ...GAP],
  ['a message is dropped that WeChat would repeat', 'lost', inGap, 'wechat'],
  ['WhatsApp drops a plain message', 'lost', inGap, 'whatsapp'],
  ['a message that ran is gone from the store', 'lost', ranAndVanished, ...GAP],
  ['an answer has no run on record', 'lost', ({ runs }) => runs.shift()],
  ['a prompt is repeated', 'run twice', ({ runs }) => runs.push(runs[0])],
  ['prompts are swapped', 'out of order', ({ runs }) => runs.splice(0, 2, runs[1], runs[0])],
  ['answers are swapped', 'out of order', ({ shown }) => shown.splice(2, 0, shown.shift())],
  ['turns overlap', 'out of order', ({ runs }) => Object.assign(runs[1], { overlapped: true })],
  ['an answer strays', 'wrong chat', ({ other }) => other.shown.push(answer(1))],
  ['a picture strays', 'wrong chat', ({ other }) => other.shown.push(picture(2))],
  ['a stream strays', 'wrong chat', ({ other }) => other.streams.push(answer(1))],
  ['a prompt strays', 'wrong chat', ({ runs }) => Object.assign(runs[4], { sessionId: 'a' })],
  ['a prompt comes from nobody', 'wrong chat', ({ runs }) => runs.push({ line: '/approve' })],
  ['an answer is repeated', 'shown twice', answerRepeated],
  ['a failure line is repeated', 'shown twice', ({ shown }) => shown.push(CUT)],
  [
    'a message ends in two ways',
    'shown twice',
    ({ shown, strikes }) => [shown.push({ ...CUT, replyTo: 'job1' }), strikes.push(killed(12))],
    'ws',
  ],
  ['an answer is repeated where sends have no key', 'repeated send', answerRepeated, 'telegram'],
  ['a process stays', 'left-over processes', ({ leftOver }) => leftOver.push(1234)],
  ['an actor crashes unprovoked', 'crashes of its own', ({ unprovoked }) => unprovoked.push('channel/lark')],
  ['a fake objects', 'platform rules broken', ({ violations }) => violations.push('overlapping polls')],
]

for (const [what, ...how] of SOUND) t.same(countsAfter(...how), {}, what)
for (const [what, count, ...how] of CASES) t.same(countsAfter(...how), { [count]: 1 }, what)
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
t.same(breachesIn({ lost: ['a'], 'repeated send': ['b'], 'intake gap': ['c'] }), ['lost: a'], 'the gaps fail no run')

t.test('the intake gap ends with the gateway that was killed', async (t) => {
  const strikes = [{ fault: 'gateway killed', from: 10_000, restartedAt: 10_050, to: 11_000 }]
  const isExcused = (at) => isStruckInTransit({ handedOutAt: [at] }, strikes)
  t.same([9000, 9900, 10_040].map(isExcused), [false, true, true])
  t.notOk(isExcused(10_600), 'what the next one is handed while its other channels start must arrive')
})
