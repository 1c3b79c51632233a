/**
 * The largest count up to `most` that passes, or 0. It tries nothing above twice the answer,
 * so its cost follows the size of one message and not of all that is left.
 */
export function largest(most: number, passes: (count: number) => boolean): number {
  let passing = 0
  let failing = most + 1
  while (failing - passing > 1) {
    const count = failing > most ? Math.min(most, passing * 2 || 1) : (passing + failing) >>> 1
    if (passes(count)) passing = count
    else failing = count
  }
  return passing
}
