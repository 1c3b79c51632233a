import fc from 'fast-check'

/** The same inputs each time, unless SEED or RUNS says otherwise. */
export const seeded = (runs) => ({
  seed: Number(process.env.SEED ?? 20270102),
  numRuns: runs * Number(process.env.RUNS ?? 1),
})

export const anyText = fc.oneof(
  fc.string({ unit: 'binary' }),
  fc.string({ unit: fc.constantFrom(...'\0\n\r\t "\\/{}:%.\u2028\ud83d０汉a1') }),
  fc.constantFrom('', '__proto__', 'constructor', 'toString', '../..', 'x'.repeat(600)),
)

/** The objects among the constants cannot be turned into a string. */
const anyJson = fc.oneof(anyText, fc.jsonValue({ maxDepth: 2 }), fc.constantFrom(null, [null], { toString: 1 }))

/** A value like `sample`, in which here and there a part is missing or is something else. */
export function like(sample) {
  const isObject = typeof sample === 'object' && sample !== null
  const fields = () => Object.fromEntries(Object.entries(sample).map(([key, value]) => [key, like(value)]))
  const same = Array.isArray(sample)
    ? fc.tuple(...sample.map(like))
    : isObject
      ? fc.record(fields())
      : fc.constant(sample)
  return fc.oneof(
    { weight: 20, arbitrary: same },
    { weight: 2, arbitrary: anyJson },
    { weight: 1, arbitrary: fc.constant(undefined) },
  )
}

/** JSON like one of the samples, now and then cut short, or not JSON at all. */
export function jsonLike(...samples) {
  const whole = fc.oneof(...samples.map(like)).map((value) => JSON.stringify(value) ?? '')
  const cut = fc.tuple(whole, fc.nat(200)).map(([json, length]) => json.slice(0, length))
  return fc.oneof({ weight: 10, arbitrary: whole }, cut, anyText)
}

/** Deeper than the stack of anything that walks it. */
export const DEEP = `${'['.repeat(100_000)}${']'.repeat(100_000)}`

export const errorsOf = (gateway) => gateway.logs.filter(({ level }) => level >= 50).map(({ msg }) => msg)

/** The words of an error that nobody meant a user to read. */
export const INTERNAL = /TypeError|RangeError|is not a function|Cannot (read|convert)|The argument |E[A-Z]{4,}:/
