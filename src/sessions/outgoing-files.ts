import { fileURLToPath } from 'node:url'
import type { Chat, Sender } from '../chat/messages.js'
import type { AgentOutput, ChatFile } from '../chat/turn-events.js'
import { chatFolder } from '../media/chat-files.js'
import { snapshot } from '../media/snapshot.js'
import { pathToSend } from '../policy/ruling.js'
import type { Permissions } from './permissions.js'
import type { SessionKeeper } from './session-keeper.js'
import type { Surroundings } from './surroundings.js'

/** A file that an agent only points at. It must not reach a channel as it is. */
export const isLink = ({ url }: ChatFile): boolean => !url.startsWith('data:')

/** The only way from the disk to a chat: out of the agent's directory and the conversation's own files. */
export class OutgoingFiles {
  readonly #around: Surroundings
  readonly #keeper: SessionKeeper
  readonly #permissions: Permissions
  readonly #sender: () => Sender | undefined

  constructor(around: Surroundings, keeper: SessionKeeper, permissions: Permissions, sender: () => Sender | undefined) {
    this.#around = around
    this.#keeper = keeper
    this.#permissions = permissions
    this.#sender = sender
  }

  /** Rejects with a `GatewayError` that says why not. */
  async take(chat: Chat, written: string): Promise<ChatFile> {
    const { mediaRoot, maxFileBytes } = this.#around.settings
    this.#keeper.admit(chat)
    const { remote, territory } = this.#keeper
    if (remote) return remote.disk.fetch(remote.visit, written, this.#permissions.termsFor(this.#sender()), chat)
    const path = pathToSend(territory, written, (call) => this.#permissions.forbids(call, this.#sender()))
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
