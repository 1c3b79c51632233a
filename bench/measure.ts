// Clocks, statistics and what Linux says about a process.
import { readdirSync, readFileSync } from 'node:fs'

export const range = (count) => [...Array(count).keys()]
export const quantile = (values, q) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * q))]
export const median = (values) => quantile(values, 0.5)

/** The clock of the scripted agent's `clock` verb. */
export const microseconds = () => Number(process.hrtime.bigint() / 1000n)

export async function timed(work) {
  const began = performance.now()
  await work()
  return performance.now() - began
}

/** One after another. */
export async function timesOf(items, work) {
  const times = []
  for (const item of items) times.push(await timed(() => work(item)))
  return times
}

const proc = (pid, name) => readFileSync(`/proc/${pid}/${name}`, 'utf8')
const megabytes = (pid, file, field) => Number(proc(pid, file).match(`${field}:\\s+(\\d+)`)?.[1] ?? 0) / 1024

/** With shared pages split among those who share them. */
export const memoryMb = (pid) => megabytes(pid, 'smaps_rollup', 'Pss')
export const residentMb = (pid) => megabytes(pid, 'status', 'VmRSS')
/** The most that it has had resident since its start. */
export const highWaterMb = (pid) => megabytes(pid, 'status', 'VmHWM')
export const handles = (pid) => readdirSync(`/proc/${pid}/fd`).length

export function cpuMs(pid) {
  const fields = proc(pid, 'stat').split(') ').at(-1).split(' ')
  return (Number(fields[11]) + Number(fields[12])) * 10
}

/** The most resident memory that a process has while `work` runs. */
export async function peakMb(pid, work) {
  let peak = residentMb(pid)
  const sampler = setInterval(() => {
    peak = Math.max(peak, residentMb(pid))
  }, 20)
  await work().finally(() => clearInterval(sampler))
  return peak
}

/** Collects the lags of the `clock` verb's chunks, in milliseconds. */
export function lagMeter() {
  const lags = []
  const onDelta = (delta) => {
    const now = microseconds()
    for (const stamp of delta.trim().split(' ')) lags.push((now - Number(stamp)) / 1000)
  }
  return { lags, onDelta }
}

/** Stands in for tap's `t`, for the fixtures that the tests use. */
export async function scoped(work) {
  const cleanups = []
  try {
    return await work({ teardown: (cleanup) => cleanups.push(cleanup) })
  } finally {
    for (const cleanup of cleanups.toReversed()) await cleanup()
  }
}
