// Faults on demand.

/** `effects` has, for each kind of fault, whatever the platform's fake needs to carry it out. */
export function createFaults(platform, effects) {
  const planned = []
  return {
    /** `hits` says of a call whether the fault is meant for it. */
    plan(hits, kind, { count = 1, ...options } = {}) {
      if (!effects[kind]) throw new Error(`The fake ${platform} has no fault "${kind}"`)
      planned.push({ hits, count, effect: effects[kind], options })
    },
    /** The fault that is due for this call, if any. */
    take(call) {
      const fault = planned.find(({ hits, count }) => count > 0 && hits(call))
      if (fault) fault.count--
      return fault
    },
  }
}

export function raise(refusal) {
  throw refusal
}

/** The ways in which the answer of any HTTP API may fail to arrive. One that is cut ends after `opening`. */
export function brokenAnswers(opening) {
  const breakOff = (response, headers) => response.writeHead(200, headers).write(opening, () => response.destroy())
  return {
    async 'lose-answer'({ perform, response }) {
      await perform()
      response.destroy()
    },
    'cut-with-length': ({ response }) => breakOff(response, { 'content-length': 500 }),
    'cut-chunked': ({ response }) => breakOff(response, {}),
    stall: ({ events }) => events.emit('stalled'),
    silence: () => {},
  }
}
