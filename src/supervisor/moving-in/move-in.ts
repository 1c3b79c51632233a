// Takes over what tia-gateway 0.4 left in the home. Its files are only read.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { readStateFile, writePrivateFile } from '../../base/files.js'
import type { ChannelConfig, Config } from '../../config/config.js'
import { accountFolder, gatewayFolder, stateRoot } from '../../os/home.js'
import { type AgentSettings, scopeOf } from '../../protocols/settings.js'
import type { Services } from '../services.js'

export interface Arrival {
  channel: ChannelConfig
  agent: AgentSettings
  /** Names this pair in the record of what has been imported. */
  mark: string
  chatsFile: string
}

/** Runs before any channel or conversation starts. Each channel is imported once for each agent that it is run with. */
export async function moveIn({ config, store, logs }: Services): Promise<void> {
  const bindingsFile = join(stateRoot(), 'acp-session-bindings.json')
  const all = arrivalsIn(config).filter(({ chatsFile }) => existsSync(bindingsFile) || existsSync(chatsFile))
  if (all.length === 0) return
  const record = join(gatewayFolder(config.gateway.name), 'moved-in.json')
  // An import changes no chat that we have, so a lost record does little harm.
  const marks = await readStateFile<unknown>(record).catch(() => undefined)
  const done = Array.isArray(marks) ? marks : []
  const arrivals = all.filter(({ mark }) => !done.includes(mark))
  if (arrivals.length === 0) return

  const log = logs.of('supervisor')
  const [{ readOldChats }, { importChats }, { differencesFor }] = await Promise.all([
    import('./old-files.js'),
    import('./import-chats.js'),
    import('./differences.js'),
  ])
  const chats = await readOldChats(bindingsFile, arrivals, log)
  await store.transact((tables) => importChats(tables, chats))
  await writePrivateFile(record, JSON.stringify([...done, ...arrivals.map(({ mark }) => mark)], null, 2))
  if (done.length > 0 && chats.length === 0) return
  log.warn(`Moved in from tia-gateway 0.4 with ${chats.length} chat(s). docs/moving-in.md lists all that differs.`)
  for (const difference of differencesFor(config, arrivals, chats)) log.warn(difference)
}

const arrivalsIn = ({ channels, agents, defaultAgent }: Config): Arrival[] =>
  channels.map((channel) => {
    const agent = agents[channel.agent ?? defaultAgent] as AgentSettings
    const mark = `${channel.id} with ${scopeOf(agent, agent.cwd)}`
    return { channel, agent, mark, chatsFile: join(accountFolder(channel.id), 'http-sessions.json') }
  })
