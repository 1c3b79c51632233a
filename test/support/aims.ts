/** For benchmarks and the campaign, never for tests: names a figure past its aim, and has the command exit 1. */
export function aimAtMost(limit, figure, what) {
  if (figure <= limit) return
  console.error(`Missed: ${what} is ${Number(figure?.toPrecision(3))}, and the aim is ${Number(limit.toPrecision(3))}.`)
  process.exitCode = 1
}
