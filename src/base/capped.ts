/** Passes chunks on, and throws `excess` as soon as they come to more than `maxBytes`. */
export async function* capped<Chunk extends Uint8Array>(
  chunks: AsyncIterable<Chunk>,
  maxBytes: number,
  excess: (maxBytes: number) => Error,
): AsyncIterable<Chunk> {
  let size = 0
  for await (const chunk of chunks) {
    size += chunk.length
    if (size > maxBytes) throw excess(maxBytes)
    yield chunk
  }
}

/** For the JSON that a platform or a service answers with. */
export const MAX_ANSWER_BYTES = 16 * 2 ** 20

export const answerTooLarge = (): Error => new Error('its answer is larger than 16 MiB')

export const cappedAnswer = (chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> =>
  capped(chunks, MAX_ANSWER_BYTES, answerTooLarge)
