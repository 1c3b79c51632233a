// Sets what a chat was shown against what it wrote.

const isInLine = ({ kind }) => kind !== 'schedule'

/**
 * `unanswered` has neither an answer nor a line saying why not, `inGap` fell into WeChat's intake gap, and `failed`
 * has the turns that ended in such a line, each as its jobs.
 */
export function balanceOf({ jobs, seen, merges, hasGap }) {
  const ends = seen.filter(({ type }) => type === 'answer' || type === 'failure')
  const ended = new Set(ends.map(({ name }) => name))
  const cut = new Set(ends.filter(({ type, cut }) => cut || type === 'failure').map(({ name }) => name))
  const neverStored = jobs.filter(({ name, stored }) => stored === false && !ended.has(name))
  const inGap = neverStored.filter(({ struckInTransit, calm }) => hasGap && struckInTransit && !calm)
  const turns = turnsOf(
    jobs.filter((job) => !neverStored.includes(job)),
    merges,
  )
  const named = turns.filter((turn) => turn.some(({ name }) => cut.has(name)))
  // A cut takes the end of a merged turn, and never its middle. Files are answered first.
  const answeredPart = (turn) =>
    turn.slice(0, turn.findLastIndex(({ name, kind }) => ended.has(name) && kind !== 'upload') + 1)
  const due = turns.filter(([{ turn }]) => turn !== undefined).flatMap(answeredPart)
  const owed = turns.filter(
    (turn) => !named.includes(turn) && turn.some((job) => !ended.has(job.name) && !due.includes(job)),
  )
  const { untold, spareFailures } = matchFailures(turns, owed, ends)
  return {
    unanswered: [...neverStored, ...due, ...untold.flat()]
      .filter((job) => !inGap.includes(job) && !ended.has(job.name))
      .map(({ name }) => name),
    inGap: inGap.map(({ name }) => name),
    failed: turns.filter((turn) => named.includes(turn) || (owed.includes(turn) && !untold.includes(turn))),
    spareFailures,
  }
}

/** The agent's journal says which `turn` a job ran in. Where a chat merges, neighbours that never ran may be one too. */
function turnsOf(jobs, merges) {
  const turns = []
  for (const job of jobs.filter(isInLine)) {
    const last = turns.at(-1)
    if (merges && last && last[0].turn === job.turn) last.push(job)
    else turns.push([job])
  }
  return [...turns, ...jobs.filter((job) => !isInLine(job)).map((job) => [job])]
}

/**
 * A failure line in a chat app does not name its message. It stands for a turn that is `owed` an end, and only for one
 * whose place it has: a line that is repeated must not cover a loss elsewhere in the chat.
 */
function matchFailures(turns, owed, ends) {
  const inLine = turns.filter(([job]) => isInLine(job))
  const placesOf = (some) =>
    some
      .flat()
      .map((job) => ends.findIndex(({ name }) => name === job.name))
      .filter((at) => at >= 0)
  const free = new Set(ends.flatMap(({ name }, at) => (name ? [] : at)))

  function takeLine(turn) {
    const next = inLine.indexOf(turn) + 1
    const after = Math.max(...placesOf(inLine.slice(0, next)))
    const before = Math.min(...placesOf(inLine.slice(next)))
    return free.delete([...free].find((at) => at > after && at < before))
  }

  const untold = owed.filter((turn) => inLine.includes(turn) && !takeLine(turn))
  // A scheduled run has no place, so any line that is left will do for it.
  const scheduled = owed.filter((turn) => !inLine.includes(turn))
  untold.push(...scheduled.slice(free.size))
  // Those that never ran may just as well have had a line each.
  for (const turn of owed) for (const job of turn.slice(1)) if (job.turn === undefined) takeLine(turn)
  return { untold, spareFailures: Math.max(0, free.size - scheduled.length) }
}
