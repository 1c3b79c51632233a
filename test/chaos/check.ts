// Judges the record of a campaign: what people wrote, what their chats showed, and what the agent was asked.
import { balanceOf } from './balance.js'
import { unexplained } from './causes.js'

/** These are stated gaps, and fail no run. */
export const COUNTED_APART = ['repeated send', 'intake gap']

/** Where a send carries no key by which the other side drops a repeat. */
const WITHOUT_KEY = ['telegram', 'ws']

const repeatsIn = (list) => list.filter((item, index) => list.indexOf(item) < index)
const overtakersIn = (numbers) => numbers.filter((number, index) => number < numbers[index - 1])
const keyOf = ({ type, name }) => `${type} ${name}`

function groupBy(list, key) {
  const groups = new Map()
  for (const item of list) groups.set(item[key], [...(groups.get(item[key]) ?? []), item])
  return groups
}

/** Returns, for each count, a description of every case. */
export function check({ chats, runs, leftOver, unprovoked, violations, strikes }) {
  const found = {
    lost: [],
    'failed without a fault': [],
    'run twice': [],
    'out of order': [],
    'wrong chat': [],
    'shown twice': [],
    'left-over processes': leftOver,
    'crashes of its own': unprovoked,
    'platform rules broken': violations,
    'repeated send': [],
    'intake gap': [],
  }
  const runsByName = groupBy(runs, 'name')
  const chatOfSession = new Map()
  for (const { line } of runsByName.get(undefined) ?? []) found['wrong chat'].push(`nobody asked: ${line}`)

  for (const chat of chats) {
    const note = (count, cases) => found[count].push(...cases.map((what) => `${chat.id}: ${what}`))
    const names = new Set(chat.jobs.map(({ name }) => name))
    const ran = runs.filter(({ name }) => names.has(name))
    // What reached the agent had arrived, whatever the store says of it now.
    const jobs = chat.jobs.map((job) => {
      const [run] = runsByName.get(job.name) ?? []
      return run ? { ...job, stored: true, turn: run.turn } : job
    })
    const { unanswered, inGap, failed, spareFailures } = balanceOf({ ...chat, jobs })

    note('lost', [...unanswered, ...missingParts(chat, runsByName)])
    note('failed without a fault', unexplained(failed, { ...chat, jobs }, ran, strikes))
    note('intake gap', inGap)
    note('run twice', repeatsIn(ran.map(({ name }) => name)))
    note('out of order', disorderIn(chat, ran))
    note(WITHOUT_KEY.includes(chat.channel) ? 'repeated send' : 'shown twice', [
      ...repeatsIn(chat.seen.filter(({ name }) => name).map(keyOf)),
      ...Array(spareFailures).fill('a failure line'),
    ])
    // No repeat of one send explains an answer and a failure for the same message.
    const answered = new Set(chat.seen.filter(({ type }) => type === 'answer').map(({ name }) => name))
    note('shown twice', chat.seen.filter(({ type, name }) => type === 'failure' && answered.has(name)).map(keyOf))
    // Without its run on record, the checks of what the agent was asked would pass unseen.
    note(
      'lost',
      [...answered].filter((name) => !runsByName.has(name)).map((name) => `the run of ${name}`),
    )

    const foreign = [...chat.seen, ...chat.streamed].filter(({ name }) => name?.startsWith('job') && !names.has(name))
    note('wrong chat', foreign.map(keyOf))
    for (const { name, sessionId } of ran) {
      if (!chatOfSession.has(sessionId)) chatOfSession.set(sessionId, chat)
      if (chatOfSession.get(sessionId) !== chat) note('wrong chat', [`${name} ran in another chat's session`])
    }
  }

  const repeats = found['repeated send'].length
  const faults = strikes.length
  if (repeats > faults) found['shown twice'].push(`${faults} faults do not explain ${repeats} repeated sends`)
  return found
}

/** What must come before the whole answer to a kind of job. */
const PART_OF = { picture: 'picture', approval: 'question' }

function missingParts({ jobs, seen }, runsByName) {
  const whole = new Set(seen.filter(({ cut }) => !cut).map(keyOf))
  return jobs.flatMap(({ name, kind }) => {
    if (kind === 'upload' && runsByName.get(name)?.some(({ fileIntact }) => !fileIntact)) return `the file of ${name}`
    const part = PART_OF[kind]
    return part && whole.has(`answer ${name}`) && !whole.has(`${part} ${name}`) ? `the ${part} of ${name}` : []
  })
}

/** A scheduled prompt joins the queue when it is due, and a file has no place among the words merged with it. */
function disorderIn({ jobs, seen }, ran) {
  const merged = new Set(ran.filter((run) => run.merged).map(({ name }) => name))
  const hasPlace = ({ kind, name }) => kind !== 'schedule' && !(kind === 'upload' && merged.has(name))
  const inLine = jobs.filter(hasPlace).map(({ name }) => name)
  const late = (entries) =>
    overtakersIn([...new Set(entries.map(({ name }) => inLine.indexOf(name)))].filter((place) => place >= 0))
  return [
    ...late(ran).map((place) => `${inLine[place]} ran late`),
    ...late(seen.filter(({ type }) => type === 'answer')).map((place) => `${inLine[place]} was shown late`),
    ...ran.filter(({ overlapped }) => overlapped).map(({ name }) => `${name} ran during another turn`),
  ]
}

/** The cases that fail a run. */
export const breachesIn = (found) =>
  Object.entries(found).flatMap(([count, cases]) =>
    COUNTED_APART.includes(count) ? [] : cases.map((what) => `${count}: ${what}`),
  )
