// Judges the record of a campaign: what people wrote, what their chats showed, and what the agent was asked.

/** These are stated gaps, and not faults. */
export const COUNTED_APART = ['repeated send', 'intake gap']

/** Where a send carries no key by which the other side drops a repeat. */
const WITHOUT_KEY = ['telegram', 'ws']
/** Where the platform may count a message as delivered before the gateway has it on disk. */
const WITH_GAP = ['wechat']

const repeatsIn = (list) => list.filter((item, index) => list.indexOf(item) < index)
const overtakersIn = (numbers) => numbers.filter((number, index) => number < numbers[index - 1])
const keyOf = ({ type, name }) => `${type} ${name}`

function groupBy(list, key) {
  const groups = new Map()
  for (const item of list) groups.set(item[key], [...(groups.get(item[key]) ?? []), item])
  return groups
}

/** Returns, for each count, a description of every case. */
export function check({ chats, runs, leftOver, unprovoked, violations, struck }) {
  const found = {
    lost: [],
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
  for (const { text } of runsByName.get(undefined) ?? []) found['wrong chat'].push(`nobody asked: ${text}`)

  for (const chat of chats) {
    const note = (count, cases) => found[count].push(...cases.map((what) => `${chat.id}: ${what}`))
    const names = new Set(chat.jobs.map(({ name }) => name))
    const ran = runs.filter(({ name }) => names.has(name))
    // What reached the agent had arrived, whatever the store says of it now.
    const jobs = chat.jobs.map((job) => (runsByName.has(job.name) ? { ...job, stored: true } : job))
    const { unanswered, inGap, spareFailures } = balanceOf({ ...chat, jobs })

    note('lost', [...unanswered, ...missingFiles(chat, runsByName)])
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
  const faults = Object.values(struck).reduce((sum, count) => sum + count, 0)
  if (repeats > faults) found['shown twice'].push(`${faults} faults do not explain ${repeats} repeated sends`)
  return found
}

export function balanceOf({ channel, jobs, seen }) {
  const ends = seen.filter(({ type }) => type === 'answer' || type === 'failure')
  const ended = new Set(ends.map(({ name }) => name))
  const open = jobs.filter(({ name }) => !ended.has(name))
  const isInGap = ({ stored, struckInTransit }) => WITH_GAP.includes(channel) && stored === false && struckInTransit
  const neverStored = open.filter((job) => job.stored === false && !isInGap(job))
  const owed = open.filter(({ stored }) => stored !== false)
  const { untold, spareFailures } = matchFailures(jobs, owed, ends)
  return {
    unanswered: [...neverStored, ...untold].map(({ name }) => name),
    inGap: open.filter(isInGap).map(({ name }) => name),
    spareFailures,
  }
}

/**
 * A failure line in a chat app does not name its message. It stands for one that is `owed` an end, and only for one
 * whose turn it was: a line that is repeated must not cover a loss elsewhere in the chat.
 */
function matchFailures(jobs, owed, ends) {
  const inLine = jobs.filter(({ kind }) => kind !== 'schedule')
  const placesOf = (some) => some.map((job) => ends.findIndex(({ name }) => name === job.name)).filter((at) => at >= 0)
  const free = new Set(ends.flatMap(({ name }, at) => (name ? [] : at)))
  const take = (after, before) => free.delete([...free].find((at) => at > after && at < before))

  const untold = inLine.filter(
    (job, n) =>
      owed.includes(job) &&
      !take(Math.max(...placesOf(inLine.slice(0, n))), Math.min(...placesOf(inLine.slice(n + 1)))),
  )
  untold.push(...owed.filter(({ kind }) => kind === 'schedule' && !take(-1, ends.length)))
  return { untold, spareFailures: free.size }
}

function missingFiles({ jobs, seen }, runsByName) {
  const whole = new Set(seen.filter(({ cut }) => !cut).map(keyOf))
  return jobs.flatMap(({ name, kind }) => {
    if (kind === 'upload' && runsByName.get(name)?.some(({ fileIntact }) => !fileIntact)) return `the file of ${name}`
    const lacksPicture = kind === 'picture' && whole.has(`answer ${name}`) && !whole.has(`picture ${name}`)
    return lacksPicture ? `the picture of ${name}` : []
  })
}

/** A scheduled prompt joins the queue when it is due, so it has no place among the others. */
function disorderIn({ jobs, seen }, ran) {
  const inLine = jobs.filter(({ kind }) => kind !== 'schedule').map(({ name }) => name)
  const late = (entries) =>
    overtakersIn([...new Set(entries.map(({ name }) => inLine.indexOf(name)))].filter((place) => place >= 0))
  return [
    ...late(ran).map((place) => `${inLine[place]} ran late`),
    ...late(seen.filter(({ type }) => type === 'answer')).map((place) => `${inLine[place]} was shown late`),
    ...ran.filter(({ overlapped }) => overlapped).map(({ name }) => `${name} ran during another turn`),
  ]
}

export const faultsIn = (found) =>
  Object.entries(found).flatMap(([count, cases]) =>
    COUNTED_APART.includes(count) ? [] : cases.map((what) => `${count}: ${what}`),
  )
