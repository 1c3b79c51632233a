import { readFile, stat, writeFile } from 'node:fs/promises'
import type { Target } from './transfer.js'

const SAMPLE_RATE = 24_000
const BYTES_PER_SAMPLE = 2
const HEADER_BYTES = 44
/** Several minutes of speech. The decoder holds all of it in memory, some twenty times as large. */
const LARGEST_SILK = 512 * 1024

/** Turns a SILK file into WAV in its place, and says whether it did. Anything else stays as it is. */
export async function silkToWav({ path, maxBytes }: Target): Promise<boolean> {
  if ((await stat(path)).size > LARGEST_SILK) return false
  const [{ decode, isSilk }, silk] = await Promise.all([import('silk-wasm'), readFile(path)])
  if (!isSilk(silk)) return false
  const pcm = (await decode(silk, SAMPLE_RATE).catch(() => undefined))?.data
  if (!pcm?.length || HEADER_BYTES + pcm.length > maxBytes) return false
  await writeFile(path, [wavHeader(pcm.length), pcm], { flush: true })
  return true
}

/** For uncompressed mono. */
function wavHeader(dataBytes: number): Buffer {
  const header = Buffer.alloc(HEADER_BYTES)
  header.write('RIFF', 0)
  header.writeUInt32LE(HEADER_BYTES - 8 + dataBytes, 4)
  header.write('WAVEfmt ', 8)
  header.writeUInt32LE(16, 16)
  header.writeUInt16LE(1, 20)
  header.writeUInt16LE(1, 22)
  header.writeUInt32LE(SAMPLE_RATE, 24)
  header.writeUInt32LE(SAMPLE_RATE * BYTES_PER_SAMPLE, 28)
  header.writeUInt16LE(BYTES_PER_SAMPLE, 32)
  header.writeUInt16LE(BYTES_PER_SAMPLE * 8, 34)
  header.write('data', 36)
  header.writeUInt32LE(dataBytes, 40)
  return header
}
