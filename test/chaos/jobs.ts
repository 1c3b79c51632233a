// The messages of a campaign. Each has a name, such as job12, which its prompt, its files and its answer carry.
import { steps } from '../support/prompts.js'
import { attachedTo, PNG } from '../support/samples.js'

const pictureOf = (name) => Buffer.concat([PNG, Buffer.from(name)])
const uploadOf = (name) => Buffer.from(`${name}\n`.repeat(3000))

/** The answer is said in two pieces, so that a prompt which is quoted back does not look like it. */
const task = (name, ...first) => steps(...first, 'done-', name)

/** A prompt that starts with a command of the agent's is never merged, so it waits for no others. */
const ALONE = '/alone'

const CONTENT = {
  urgent: (name) => ({ text: `${ALONE}\n${task(name)}` }),
  quick: (name) => ({ text: task(name) }),
  slow: (name) => ({ text: task(name, 'one ', 150, 'two ', 250) }),
  tool: (name) => ({ text: task(name, 'pid ', { verb: 'tool' }, ' ') }),
  hang: (name) => ({ text: task(name, { verb: 'hang' }) }),
  approval: (name) => ({ text: task(name, { verb: 'ask', args: `touch ${name}` }, ' ') }),
  schedule: (name) => ({ text: `/schedule in 1s ${task(name)}` }),
  upload: (name) => ({ text: '', file: { kind: 'file', name: `${name}.bin`, bytes: uploadOf(name) } }),
  picture(name) {
    const content = { type: 'image', mimeType: 'image/png', data: pictureOf(name).toString('base64') }
    return { text: task(name, { sessionUpdate: 'agent_message_chunk', content }) }
  },
}

export const contentOf = ({ kind, name }) => CONTENT[kind](name)

/** What the agent's journal says of each job that it was given. Those of a merged prompt share a `turn`. */
export function runsIn(journal) {
  const runs = []
  const latest = new Map()
  for (const [turn, { event, text, sessionId, overlapped, at, pid }] of journal.entries()) {
    if (event === 'end') for (const run of latest.get(`${pid} ${sessionId}`) ?? []) run.endedAt = at
    if (event !== 'start') continue
    const lines = text.split('\n').filter((line) => line !== ALONE && !line.startsWith('[Scheduled prompt'))
    const ofTurn = lines.map((line) => {
      const [name] = /\bjob\d+/.exec(line) ?? []
      return { name, line, turn, merged: lines.length > 1, sessionId, overlapped, at, pid }
    })
    latest.set(`${pid} ${sessionId}`, ofTurn)
    runs.push(...ofTurn)
  }
  return runs
}

export const hasItsFile = ({ name, line }) => attachedTo(line).some(({ bytes }) => bytes.equals(uploadOf(name)))

const TURN_FAILED = /Send \/retry|keeps crashing/

/**
 * What a message in a chat is, if it matters: `answer`, `picture`, `question` or `scheduled`, with whose it is. A
 * `failure` says why there is no answer, and has a name only where the channel gives a `replyTo`.
 */
export function sightingsIn({ text = '', files = [], replyTo }) {
  const pictures = files.flatMap((bytes) => {
    const name = String(bytes.subarray(PNG.length))
    return bytes.equals(pictureOf(name)) ? { type: 'picture', name } : []
  })
  const named = (type, pattern) => [...text.matchAll(pattern)].map(([, name]) => ({ type, name }))
  const answers = [...named('answer', /done-(job\d+)/g), ...named('answer', /heard:.*?\b(job\d+)\.bin/gs)]
  const failed = TURN_FAILED.test(text)
  return [
    ...pictures,
    ...named('question', /asks for permission: touch (job\d+)/g),
    ...named('scheduled', /Scheduled as (#\d+)/g),
    ...answers.map((answer) => ({ ...answer, cut: failed })),
    ...(failed && answers.length === 0 ? [{ type: 'failure', name: /^job\d+$/.exec(replyTo)?.[0] }] : []),
  ]
}
