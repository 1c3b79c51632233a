// A session's messages: as they are stored, as the model gets them, and as people recall them.
import { readFile } from 'node:fs/promises'
import type {
  LanguageModelV3FilePart,
  LanguageModelV3Message,
  LanguageModelV3Prompt,
  LanguageModelV3ToolCallPart,
  LanguageModelV3ToolResultPart,
} from '@ai-sdk/provider'
import { appendEvent, type PastEntry, type TurnEvent } from '../../chat/turn-events.js'
import type { Prompt } from '../agent.js'
import { attachmentOf, PICTURE_TYPES } from '../attachments.js'

/** A picture's `data` is its path, so that neither the store nor an idle session holds its bytes. */
export type Message = Exclude<LanguageModelV3Message, { role: 'system' }> & {
  /** Written by us for the model, and no part of what people recall. */
  ours?: true
}
export type Part = Message['content'][number]
export type Call = LanguageModelV3ToolCallPart

/** Every request repeats them, and APIs limit its size. */
const PICTURES_SHOWN = 10
const TOKENS_PER_PICTURE = 1500
/** Too few for English, about right for code and Chinese. */
const BYTES_PER_TOKEN = 3

export function promptMessage({ text, files }: Prompt): Message {
  const attachments = files.flatMap((file) => {
    const { mediaType } = file
    const { mention, inlinePath } = attachmentOf(file)
    return inlinePath && PICTURE_TYPES.test(mediaType)
      ? [mention, { type: 'file', mediaType, data: inlinePath } as const]
      : [mention]
  })
  return { role: 'user', content: [...(text ? [{ type: 'text', text } as const] : []), ...attachments] }
}

export const ourMessage = (role: 'user' | 'assistant', text: string): Message => ({
  role,
  content: [{ type: 'text', text }],
  ours: true,
})

export const resultMessage = ({ toolCallId, toolName }: Call, value: string, failed: boolean): Message => ({
  role: 'tool',
  content: [{ type: 'tool-result', toolCallId, toolName, output: { type: failed ? 'error-text' : 'text', value } }],
})

export const partsOf = (messages: readonly Message[]): Part[] => messages.flatMap(({ content }): Part[] => content)

export const textOf = (parts: readonly Part[]): string =>
  parts.flatMap((part) => (part.type === 'text' ? part.text : [])).join('\n')

export const outputOf = ({ output }: LanguageModelV3ToolResultPart): string =>
  'value' in output ? String(output.value) : ''

export const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN)

export const estimateTokens = (messages: readonly Message[]): number =>
  partsOf(messages).reduce(
    (sum, part) => sum + (part.type === 'file' ? TOKENS_PER_PICTURE : tokensIn(JSON.stringify(part))),
    0,
  )

export async function toModelPrompt(system: string, messages: readonly Message[]): Promise<LanguageModelV3Prompt> {
  const pictures = await loadPictures(messages)
  const prompt: LanguageModelV3Prompt = [{ role: 'system', content: system }]
  for (const message of messages) {
    const last = prompt.at(-1)
    const content = partsOf([message]).flatMap((part): Part | Part[] =>
      part.type === 'file' ? (pictures.get(part) ?? []) : part,
    )
    // Gemini wants all the results of one step in one message.
    if (message.role === 'tool' && last?.role === 'tool') last.content.push(...message.content)
    else prompt.push({ role: message.role, content } as LanguageModelV3Message)
  }
  // Claude caches only up to a mark. The others need none, and pass over this one.
  Object.assign(prompt.at(-1) ?? {}, { providerOptions: { anthropic: { cacheControl: { type: 'ephemeral' } } } })
  return prompt
}

/** The latest pictures, apart from those whose files have expired. */
async function loadPictures(messages: readonly Message[]): Promise<Map<Part, LanguageModelV3FilePart>> {
  const loaded = new Map<Part, LanguageModelV3FilePart>()
  for (const part of partsOf(messages)
    .filter((part) => part.type === 'file')
    .slice(-PICTURES_SHOWN)) {
    const data = await readFile(String(part.data), 'base64').catch(() => undefined)
    if (data) loaded.set(part, { ...part, data })
  }
  return loaded
}

export function pastOf(messages: readonly Message[]): PastEntry[] {
  const past: PastEntry[] = []
  for (const message of messages.filter(({ ours }) => !ours)) {
    const role = message.role === 'user' ? 'user' : 'assistant'
    if (role === 'user' || past.at(-1)?.role !== role) past.push({ role, events: [] })
    for (const event of message.content.flatMap(eventsOf)) appendEvent((past.at(-1) as PastEntry).events, event)
  }
  return past
}

function eventsOf(part: Part): TurnEvent[] {
  switch (part.type) {
    case 'text':
      return [{ type: 'text', text: part.text }]
    case 'reasoning':
      return [{ type: 'thought', text: part.text }]
    case 'tool-call':
      return [
        { type: 'tool', call: { id: part.toolCallId, name: part.toolName, title: part.toolName, input: part.input } },
      ]
    case 'tool-result': {
      const status = part.output.type === 'text' ? 'completed' : 'failed'
      return [{ type: 'tool', call: { id: part.toolCallId, status, output: outputOf(part) } }]
    }
    default:
      return []
  }
}
