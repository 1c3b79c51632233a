import { fileURLToPath } from 'node:url'
import { GatewayError } from '../base/errors.js'
import type { Chat } from '../chat/messages.js'
import type { AgentOutput, ChatFile, ToolCall } from '../chat/turn-events.js'
import { chatFolder } from '../media/chat-files.js'
import { snapshot } from '../media/snapshot.js'
import { resolvePath } from '../os/home.js'
import { locate } from '../policy/territory.js'
import type { SessionKeeper } from './session-keeper.js'
import type { Surroundings } from './surroundings.js'

/** A file that an agent only points at. It must not reach a channel as it is. */
export const isLink = ({ url }: ChatFile): boolean => !url.startsWith('data:')

/** The only way from the disk to a chat: out of the agent's directory and the conversation's own files. */
export class OutgoingFiles {
  readonly #around: Surroundings
  readonly #keeper: SessionKeeper
  readonly #forbids: (call: ToolCall) => boolean

  constructor(around: Surroundings, keeper: SessionKeeper, forbids: (call: ToolCall) => boolean) {
    this.#around = around
    this.#keeper = keeper
    this.#forbids = forbids
  }

  /** Rejects with a `GatewayError` that says why not. */
  async take(chat: Chat, written: string): Promise<ChatFile> {
    const { mediaRoot, maxFileBytes } = this.#around.settings
    this.#keeper.admit(chat)
    const { place, path } = locate(this.#keeper.territory, resolvePath(this.#keeper.cwd, written))
    if (place !== 'inside')
      throw new GatewayError(
        'FILE_OUTSIDE',
        `${written} is not in the agent's directory, or among the files of this chat.`,
      )
    if (this.#forbids({ id: 'send_file', name: 'send_file', kind: 'read', paths: [path] })) {
      throw new GatewayError('FILE_DENIED', `The policy does not let ${written} be read.`)
    }
    return snapshot(chatFolder(mediaRoot, chat), path, maxFileBytes)
  }

  /** The file itself if it may be sent, and else the link as text. */
  async follow(chat: Chat, { name, url }: ChatFile): Promise<AgentOutput> {
    try {
      return { type: 'file', file: await this.take(chat, fileURLToPath(url)) }
    } catch {
      return { type: 'text', text: `\n[${name}](${url})\n` }
    }
  }
}
