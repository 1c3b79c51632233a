import type { Handlers, Side } from '../actors/peer.js'
import { Thread } from '../actors/thread.js'
import type { ChannelSupervisorSide, ChannelThreadData, ChannelThreadSide } from '../channels/contract.js'
import type { SessionSettings, SessionSupervisorSide, SessionThreadSide } from '../sessions/contract.js'
import type { Services } from './services.js'

export type WorkerData = { kind: 'channel'; data: ChannelThreadData } | { kind: 'sessions'; data: SessionSettings }

export type ChannelThread = Thread<ChannelSupervisorSide, ChannelThreadSide>
export type SessionThread = Thread<SessionSupervisorSide, SessionThreadSide>

export function spawnThread<Self extends Side, Other extends Side>(
  { config, logs }: Services,
  name: string,
  data: WorkerData,
  handlers: Handlers<Self>,
): Thread<Self, Other> {
  const entry = new URL('./worker.js', import.meta.url)
  return new Thread({ name, entry, data, memoryLimitMb: config.gateway.threadMemoryLimitMb, log: logs.write }, handlers)
}
