import { openAsBlob } from 'node:fs'
import { fetchWithProxy } from '../base/fetch.js'
import { MINUTE } from '../base/time.js'
import type { ChatFile } from '../chat/turn-events.js'

/** An API like OpenAI's. */
export interface Transcription {
  baseUrl: string
  apiKey?: string
  model: string
}

const DEADLINE_MS = 2 * MINUTE

export const apiRootOf = (baseUrl: string): string => baseUrl.replace(/(\/audio\/transcriptions)?\/*$/, '')

export async function transcribe(
  { baseUrl, apiKey, model }: Transcription,
  { url, name, mediaType }: ChatFile,
): Promise<string> {
  const body = new FormData()
  body.set('model', model)
  // Such APIs go by the extension, and know Opus only as Ogg.
  body.set('file', await openAsBlob(new URL(url), { type: mediaType }), name.replace(/\.(opus|oga)$/, '.ogg'))
  const response = await fetchWithProxy(`${apiRootOf(baseUrl)}/audio/transcriptions`, {
    method: 'POST',
    headers: apiKey ? { authorization: `Bearer ${apiKey}` } : {},
    body,
    signal: AbortSignal.timeout(DEADLINE_MS),
  })
  if (!response.ok) throw new Error(`the service answered ${response.status}`)
  const { text } = (await response.json()) as { text?: unknown }
  if (typeof text !== 'string' || !text.trim()) throw new Error('no words were heard')
  return text.trim()
}
