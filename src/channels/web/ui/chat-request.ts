// Reads what an AI SDK client, or a program written for the older gateway, posts to the chat path.
import { messageOf } from '../../../base/errors.js'
import { type ChatFile, isQuestionId } from '../../../chat/turn-events.js'
import { postedFiles } from '../files.js'
import { BadRequest, checkedId } from '../server.js'

type Json = Record<string, unknown>

export interface PostedPrompt {
  type: 'prompt'
  id: string | undefined
  text: string
  files: ChatFile[]
  /** The messages before it, for a chat that is new to us. */
  preamble: string | undefined
  /** A regenerate or an edit, which is a new turn under an old id. */
  again: boolean
}

export interface PostedApproval {
  type: 'approval'
  questionId: string
  approved: boolean
  always: boolean
  /** The assistant message that the stream is to continue, and the tool parts that it holds. */
  messageId: string | undefined
  toolParts: { id: string; state: string; questionId?: string }[]
}

export interface ChatRequest {
  chatId: string
  senderId: unknown
  posted: PostedPrompt | PostedApproval
}

const isObject = (value: unknown): value is Json => typeof value === 'object' && value !== null && !Array.isArray(value)
const stringOf = (value: unknown): string | undefined => (typeof value === 'string' && value.trim() ? value : undefined)
const partsOf = (message: Json): Json[] => (Array.isArray(message.parts) ? message.parts.filter(isObject) : [])
const isUser = ({ role }: Json): boolean => role !== 'assistant' && role !== 'system'

const utf8 = new TextDecoder()

export function parseJson(body: unknown): unknown {
  try {
    return JSON.parse(utf8.decode(body as Buffer | undefined))
  } catch (error) {
    throw new BadRequest(`Invalid JSON body: ${messageOf(error)}`)
  }
}

export function readChatRequest(json: unknown): ChatRequest {
  if (!isObject(json)) throw new BadRequest('Invalid JSON body: expected an object.')
  const chatId = (stringOf(json.id) ?? stringOf(json.chatId))?.trim()
  if (!chatId) throw new BadRequest('Missing chat id. Provide "id" or "chatId".')

  const listed = Array.isArray(json.messages) ? json.messages.filter(isObject) : []
  const single = typeof json.message === 'string' ? [{ text: json.message }] : [json.message].filter(isObject)
  const posted = read(listed, json) ?? read(single, json)
  if (!posted) throw new BadRequest('The last user message did not contain any supported content.')
  return { chatId: checkedId(chatId, 'chat id'), senderId: json.senderId, posted }
}

function read(messages: Json[], { trigger, messageId }: Json): ChatRequest['posted'] | undefined {
  const last = messages.at(-1)
  if (!last) return undefined
  // Taking an earlier user message instead would run it a second time.
  if (last.role === 'assistant') return readApproval(last)
  const index = messages.findLastIndex(isUser)
  const message = messages[index] ?? {}
  const [text, files] = [textOf(message), filesOf(message)]
  if (!text && files.length === 0) return undefined

  const id = stringOf(message.id)
  return {
    type: 'prompt',
    id: id && checkedId(id, 'message id'),
    text,
    files,
    preamble:
      messages
        .filter((_, at) => at !== index)
        .map(quoted)
        .filter(Boolean)
        .join('\n') || undefined,
    again: trigger === 'regenerate-message' || (id !== undefined && messageId === id),
  }
}

function readApproval(message: Json): PostedApproval | undefined {
  const tools = partsOf(message).filter((part) => typeof part.toolCallId === 'string')
  const approvalOf = (part: Json | undefined): Json => (isObject(part?.approval) ? part.approval : {})
  const answered = tools.filter((part) => part.state === 'approval-responded').map(approvalOf)
  const idOf = (approval: Json): string => stringOf(approval.id) ?? ''
  // An earlier tool may be running still, and is in that state too. Question ids sort by age.
  const { id, approved, reason } = answered.sort((a, b) => idOf(a).localeCompare(idOf(b))).at(-1) ?? {}
  if (typeof id !== 'string' || !isQuestionId(id) || typeof approved !== 'boolean') return undefined
  return {
    type: 'approval',
    questionId: id,
    approved,
    always: reason === 'always',
    messageId: stringOf(message.id),
    toolParts: tools.map((part) => ({
      id: String(part.toolCallId),
      state: stringOf(part.state) ?? '',
      questionId: stringOf(approvalOf(part).id),
    })),
  }
}

function textOf(message: Json): string {
  const written = partsOf(message).flatMap((part) => (part.type === 'text' && stringOf(part.text)) || [])
  return (written.join('\n') || (stringOf(message.text) ?? stringOf(message.content) ?? '')).trim()
}

const filesOf = (message: Json): ChatFile[] => postedFiles(partsOf(message).filter((part) => part.type === 'file'))

function quoted(message: Json): string {
  const text = textOf(message)
  const speaker = message.role === 'system' ? 'System: ' : message.role === 'assistant' ? 'Assistant: ' : ''
  return text && speaker + text
}
