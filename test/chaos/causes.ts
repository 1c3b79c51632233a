// A turn may end in a failure line, or a message fall into WeChat's intake gap, only if a fault struck just then.
// Nothing excuses a job that is `calm`: it was written after the last fault had settled.

const CUT_TURNS = ['gateway killed', 'conversation terminated', 'conversation threw', 'agent killed']
/** A turn begins a moment before its agent hears of it, and ends a moment after its agent is done. */
const SLACK_MS = 1000
/** A message counts as in transit for this long after its platform hands it out. */
const TRANSIT_MS = 500
/** The fake may answer a dead gateway's poll for this long. No new gateway polls so soon. */
const DEAD_POLL_MS = 100

/** Whether a crash of WeChat's reader met a message on its way. The backlog that a new gateway gets is not excused. */
export function isStruckInTransit({ handedOutAt }, strikes) {
  return strikes
    .filter(({ fault, channel }) => fault === 'gateway killed' || channel === 'wechat')
    .some(({ from, to, restartedAt }) => {
      const until = restartedAt ? restartedAt + DEAD_POLL_MS : to
      return handedOutAt.some((out) => out > from - TRANSIT_MS && out <= until)
    })
}

const hits = (strike, { from, to, pid }) =>
  strike.from <= to && strike.to >= from && (!pid || (strike.pid ?? pid) === pid)

/** Those of a chat's `failed` turns that no fault explains. A chat runs one turn at a time, so a fault explains one. */
export function unexplained(failed, chat, ran, strikes) {
  const cuts = strikes.filter(({ fault }) => CUT_TURNS.includes(fault))
  const explained = new Map()

  /** A turn that holds the fault which this one needs may make do with another. */
  function takeFault(span, tried = new Set()) {
    return cuts.some((strike) => {
      if (tried.has(strike) || !hits(strike, span)) return false
      tried.add(strike)
      return (!explained.has(strike) || takeFault(explained.get(strike), tried)) && explained.set(strike, span)
    })
  }

  const calm = failed.filter((turn) => turn.some((job) => job.calm))
  const unstruck = failed
    .filter((turn) => !calm.includes(turn) && !turn.some(({ kind }) => kind === 'hang'))
    .filter((turn) => !takeFault(spanOf(turn, chat, ran)))
  return [...unstruck, ...calm].map((turn) => turn.map(({ name }) => name).join(' with '))
}

/** When a turn can have been under way, and in which process. */
function spanOf([job], { jobs, lastFailureAt }, ran) {
  const run = ran.find(({ name }) => name === job.name)
  if (run) {
    const next = ran.find(({ turn }) => turn > run.turn)
    const to = Math.min(next?.at ?? lastFailureAt, (run.endedAt ?? Number.POSITIVE_INFINITY) + SLACK_MS)
    return { from: run.at - SLACK_MS, to, pid: run.pid }
  }
  const inLine = job.kind === 'schedule' ? [job] : jobs.filter(({ kind }) => kind !== 'schedule')
  const startsOf = (some) => ran.filter(({ name }) => some.some((one) => one.name === name)).map(({ at }) => at)
  const place = inLine.indexOf(job)
  return {
    from: Math.max(job.writtenAt, ...startsOf(inLine.slice(0, place))) - SLACK_MS,
    to: Math.min(lastFailureAt, ...startsOf(inLine.slice(place))),
  }
}
