import type { Vitals } from '../actors/vitals.js'
import type { ConversationState } from '../sessions/contract.js'
import type { ChannelChild } from './channel-child.js'
import { clusterActors } from './cluster-status.js'
import type { Conversations } from './conversations.js'
import { type ActorStatus, INSPECT_DEADLINE_MS } from './status.js'

/** Every actor as it is right now, each after its parent. */
export async function actorTree(
  channels: ChannelChild[],
  conversations: Conversations,
  vitals: Vitals,
): Promise<ActorStatus[]> {
  const { carriers } = conversations.threads
  const [ofChannels, inspected] = await Promise.all([
    Promise.all(channels.map((channel) => channel.status())),
    Promise.all(
      carriers.map(({ thread }) =>
        thread.peer
          .within(INSPECT_DEADLINE_MS)
          .inspect()
          .catch(() => ({})),
      ),
    ),
  ])
  const states: Record<number, ConversationState> = Object.assign({}, ...inspected)

  const ofConversations = conversations.all.map(({ id, name, state, restarts, carrier }): ActorStatus => {
    const { mailbox = 0, activity } = states[id] ?? {}
    const waiting = conversations.services.store.tables.inbox.depth(id) - (activity && activity !== 'idle' ? 1 : 0)
    const parent = carrier && carriers.includes(carrier) ? carrier.name : 'supervisor'
    return {
      name,
      parent,
      state,
      threadId: carrier?.thread.id ?? null,
      restarts,
      mailbox: mailbox + Math.max(0, waiting),
      activity,
    }
  })
  const childrenOf = (name: string): ActorStatus[] => ofConversations.filter(({ parent }) => parent === name)
  const ofThreads = carriers.flatMap(({ name, thread }): ActorStatus[] => [
    {
      name,
      parent: 'supervisor',
      state: 'running',
      threadId: thread.id,
      restarts: 0,
      mailbox: thread.peer.backlog,
      ...thread.vitals,
    },
    ...childrenOf(name),
  ])
  const root: ActorStatus = { name: 'supervisor', state: 'running', threadId: 0, restarts: 0, mailbox: 0, ...vitals }
  return [root, ...ofChannels, ...clusterActors(conversations.services), ...ofThreads, ...childrenOf('supervisor')]
}
