import { jsonSchema, parseJsonEventStream } from 'ai'
import type { ChatNews } from '../../src/chat/reports.js'
import { below, callGateway } from './access.js'
import { boot } from './boot.js'

const RETRY_MS = 2000
const schema = jsonSchema<ChatNews>({})

/** Calls `onNews` with nothing when the gateway cannot be reached. */
export async function followNews(chatId: string, signal: AbortSignal, onNews: (news?: ChatNews) => void) {
  while (!signal.aborted) {
    try {
      const { body } = await callGateway(below(boot.sessionsPath, chatId, 'news'), { signal })
      const events = parseJsonEventStream({ stream: body as ReadableStream, schema }).getReader()
      for (let next = await events.read(); !next.done; next = await events.read()) {
        if (next.value.success) onNews(next.value.value)
      }
    } catch {
      if (!signal.aborted) onNews()
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS))
  }
}
