import { hash } from 'node:crypto'
import * as z from 'zod'
import { readStateFile } from '../../base/files.js'
import type { Log } from '../../base/log.js'
import { type Chat, chatOf } from '../../chat/messages.js'
import type { PastEntry } from '../../chat/turn-events.js'
import { type AgentSettings, scopeOf } from '../../protocols/settings.js'
import type { SessionRef } from '../../store/bindings.js'
import type { Arrival } from './move-in.js'
import { oldMessage } from './old-messages.js'

export interface OldChat {
  chat: Chat
  session?: SessionRef
  label?: string
  createdAt: number
  updatedAt: number
  messages: PastEntry[]
}

/** What 0.4 gave to npx for each preset. Its bindings are filed under the whole command line. */
const OLD_PRESETS: Record<string, string> = {
  claude: '-y @agentclientprotocol/claude-agent-acp',
  codex: '-y @zed-industries/codex-acp',
  copilot: '-y @github/copilot --acp --yolo',
  gemini: '-y @google/gemini-cli --experimental-acp',
  opencode: '-y opencode-ai acp',
  qwen: '-y @qwen-code/qwen-code --acp --experimental-skills',
}

const time = z
  .string()
  .catch('')
  .transform((written) => Date.parse(written) || Date.now())

const bindingsFile = z.object({ scopes: z.record(z.string(), z.record(z.string(), z.unknown())) })
const binding = z.object({ sessionId: z.string(), updatedAt: time })
const chatsFile = z.object({ sessions: z.array(z.unknown()) })
const httpChat = z.object({
  chatId: z.string(),
  label: z.string().nullish(),
  createdAt: time,
  updatedAt: time,
  acpSessionId: z.string().nullish(),
  cwd: z.string().nullish(),
  messages: z.array(oldMessage).default([]),
})

function oldScopeOf(agent: AgentSettings): string {
  if (agent.type !== 'acp') return ''
  const preset = agent.fallback && OLD_PRESETS[agent.id]
  const { command, args } = preset ? { command: 'npx', args: preset.split(' ') } : agent
  return `acp:${hash('sha256', JSON.stringify({ command, args, cwd: agent.cwd }))}`
}

const sessionIn = (agent: AgentSettings, sessionId: string): SessionRef => ({
  scope: scopeOf(agent, agent.cwd),
  cwd: agent.cwd,
  sessionId,
})

/** HTTP chats come last, so that a session that a phone shares with the web chat counts as the phone's. */
export async function readOldChats(bindingsPath: string, arrivals: Arrival[], log: Log): Promise<OldChat[]> {
  function sound<Shape>(schema: z.ZodType<Shape>, value: unknown, what: string): Shape[] {
    const { success, data } = schema.safeParse(value)
    if (!success) log.warn(`${what} is damaged, and was skipped.`)
    return success ? [data] : []
  }
  async function read<Shape>(schema: z.ZodType<Shape>, path: string): Promise<Shape | undefined> {
    const value = await readStateFile(path).catch(() => null)
    return value === undefined ? undefined : sound(schema, value, path)[0]
  }

  const { scopes = {} } = (await read(bindingsFile, bindingsPath)) ?? {}
  const chats = new Map<Chat, OldChat>()
  const isHttp = ({ channel }: Arrival): boolean => channel.type === 'http'
  for (const arrival of arrivals.toSorted((a, b) => Number(isHttp(a)) - Number(isHttp(b)))) {
    const { channel, agent, chatsFile: path } = arrival
    const entries = (isHttp(arrival) && (await read(chatsFile, path))?.sessions) || []
    const listed = entries.flatMap((entry, index) => sound(httpChat, entry, `Chat ${index + 1} of ${path}`))

    for (const [key, value] of Object.entries(scopes[oldScopeOf(agent)] ?? {})) {
      // An HTTP chat's key is its bare id, and any other's starts with its channel.
      const isOurs = isHttp(arrival)
        ? !key.includes(':') || listed.some(({ chatId }) => chatId === key)
        : key.startsWith(chatOf(channel.id, ''))
      const chat = isHttp(arrival) ? chatOf(channel.id, key) : key
      for (const { sessionId, updatedAt } of isOurs ? sound(binding, value, `"${key}" in ${bindingsPath}`) : [])
        chats.set(chat, { chat, session: sessionIn(agent, sessionId), createdAt: updatedAt, updatedAt, messages: [] })
    }

    for (const { chatId, acpSessionId, cwd, label, ...rest } of listed) {
      const chat = chatOf(channel.id, chatId)
      // Directories shared this file, and a session is of no use outside its own.
      const usable = acpSessionId && agent.type === 'acp' && (cwd ?? agent.cwd) === agent.cwd
      const session = usable ? sessionIn(agent, acpSessionId) : chats.get(chat)?.session
      chats.set(chat, { ...rest, chat, session, label: label && label !== 'New session' ? label : undefined })
    }
  }
  return [...chats.values()]
}
