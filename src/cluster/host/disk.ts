import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { rename } from 'node:fs/promises'
import { basename, dirname, join, relative, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { GatewayError } from '../../base/errors.js'
import type { Chat } from '../../chat/messages.js'
import { chatFolder, discardFile, safeName, saveFile } from '../../media/chat-files.js'
import { checkSendable } from '../../media/snapshot.js'
import { resolvePath } from '../../os/home.js'
import { realPath } from '../../os/paths.js'
import { scriptReaderFor } from '../../policy/policy.js'
import { isOpenDirectory, pathToSend, ruleOn } from '../../policy/ruling.js'
import { locate, type Territory } from '../../policy/territory.js'
import type { Visit } from '../../protocols/hosts.js'
import type { AcpSettings } from '../../protocols/settings.js'
import type { Parcels } from '../parcels.js'
import type { HostSide } from '../protocol.js'
import type { Premises } from './premises.js'

export function agentNamed({ agents, name }: Premises, id: string): AcpSettings {
  const agent = agents.get(id)
  if (agent) return agent
  throw new GatewayError('AGENT_NOT_STARTED', `Host ${name} has no agent "${id}" in its config.`)
}

const isLent = ({ closedPaths }: Premises, { cwd }: AcpSettings, path: string): boolean =>
  locate({ cwd, closed: closedPaths, granted: [] }, path).place === 'inside'

/** A gateway may choose among the folders of an agent's directory, and no others. */
export function directoryOf(premises: Premises, agent: AcpSettings, cwd: string): string {
  const path = resolve(agent.cwd, cwd)
  if (path === agent.cwd || isLent(premises, agent, path)) return path
  throw new GatewayError('DIRECTORY_OUTSIDE', `${cwd} is outside the agent's directory on host ${premises.name}.`)
}

/** What one gateway may ask of this machine's disk. */
export function diskFor(premises: Premises, gatewayId: string, parcels: Parcels): Omit<HostSide['api'], 'spawn'> {
  const folderOf = (chat: Chat): string => chatFolder(premises.mediaRoot, `${gatewayId}:${chat}`)
  const copyOf = (chat: Chat, url: string): string => {
    const key = hash('sha256', url).slice(0, 16)
    return join(folderOf(chat), `received-${key}`, safeName(decodeURIComponent(url)))
  }
  const territoryOf = ({ agentId, cwd, chats }: Visit): Territory => ({
    cwd: directoryOf(premises, agentNamed(premises, agentId), cwd),
    closed: premises.closedPaths,
    granted: chats.map(folderOf),
  })

  return {
    rule: async (visit, call, terms) => ruleOn(territoryOf(visit), call, terms, await scriptReaderFor(terms.policy)),
    async enter(visit, written) {
      const agent = agentNamed(premises, visit.agentId)
      const path = resolvePath(resolve(agent.cwd, visit.cwd), written)
      const isOpen = isLent(premises, agent, path) && (await isOpenDirectory(territoryOf({ ...visit, cwd: '.' }), path))
      return isOpen ? relative(realPath(agent.cwd), realPath(path)) || '.' : undefined
    },
    findFile: async (chat, url) => [copyOf(chat, url)].find(existsSync),
    async receiveFile(object, chat, url) {
      const path = copyOf(chat, url)
      const file = { name: basename(path), mediaType: '' }
      const saved = await parcels.take(object, (content) => saveFile(folderOf(chat), 'received', file, content))
      // Only a whole copy gets the name by which it is found.
      await discardFile(path)
      await rename(dirname(fileURLToPath(saved.url)), dirname(path))
      return path
    },
    discard: (chat, url) => discardFile(copyOf(chat, url)),
    pathToSend: async (visit, written) => pathToSend(territoryOf(visit), written),
    async sendFile(object, visit, wanted, maxBytes) {
      const path = pathToSend(territoryOf(visit), wanted)
      await checkSendable(path, maxBytes)
      await parcels.put(object, path)
      return basename(path)
    },
  }
}
