import { MessageChannel } from 'node:worker_threads'
import { type ChatOutput, channelOf } from '../chat/messages.js'
import type { ChannelThread, SessionThread } from './spawn-thread.js'

/** Gives every session thread a port to every channel thread, so that a turn's events do not pass through this one. */
export class Switchboard {
  readonly #channels = new Map<ChannelThread, string>()
  readonly #sessionThreads = new Set<SessionThread>()

  addChannel(channelId: string, thread: ChannelThread): void {
    this.#channels.set(thread, channelId)
    void thread.ended.then(() => this.#channels.delete(thread))
    for (const sessions of this.#sessionThreads) link(sessions, thread, channelId)
  }

  addSessions(thread: SessionThread): void {
    this.#sessionThreads.add(thread)
    void thread.ended.then(() => this.#sessionThreads.delete(thread))
    for (const [channel, channelId] of this.#channels) link(thread, channel, channelId)
  }

  /** For the few replies that the supervisor writes itself. */
  show(output: ChatOutput): void {
    for (const [thread, channelId] of this.#channels) {
      if (channelId === channelOf(output.chat)) thread.peer.tell({ type: 'output', output })
    }
  }
}

function link(sessions: SessionThread, channel: ChannelThread, channelId: string): void {
  const { port1, port2 } = new MessageChannel()
  sessions.peer.tell({ type: 'channel-linked', channelId, port: port1 }, [port1])
  channel.peer.tell({ type: 'sessions-linked', port: port2 }, [port2])
}
