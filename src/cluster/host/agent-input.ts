// In ACP it is the client that names a session's directory and MCP servers. On a host, those are the host's to name.
import type { Socket } from 'node:net'
import { GatewayError } from '../../base/errors.js'
import { toMcpServer } from '../../protocols/acp/requests.js'
import { SERVER_NAME, toolServerAt } from '../../protocols/acp/tool-server.js'
import type { AcpSettings, McpServer } from '../../protocols/settings.js'
import { LineCutter } from '../packets.js'
import type { Pipe } from '../pipe.js'
import { directoryOf } from './disk.js'
import type { Premises } from './premises.js'

interface Lodging {
  premises: Premises
  agent: AcpSettings
  toolsUrl: string
}

type Pairs = { value: string }[]

interface Message {
  params?: { cwd?: string; mcpServers?: { name: string; headers?: Pairs; env?: Pairs }[] }
}

/** Of the gateway's offer of chat tools, only the token and the kind of connection are taken over. */
function chatTools({ params }: Message, toolsUrl: string): McpServer[] {
  const offer = params?.mcpServers?.find(({ name }) => name === SERVER_NAME)
  const authorization = (offer?.headers ?? offer?.env)?.[0]?.value
  return authorization ? [toolServerAt(toolsUrl, String(authorization), Boolean(offer?.headers))] : []
}

/** A line from the gateway, as the agent is to read it. Throws if it must not. */
function localized(line: string, { premises, agent, toolsUrl }: Lodging): string {
  const message: Message = JSON.parse(line)
  if (Array.isArray(message)) throw new Error('A batch of messages is not passed on.')
  const { cwd, mcpServers } = message.params ?? {}
  const own = {
    ...(cwd !== undefined && { cwd: directoryOf(premises, agent, cwd) }),
    ...(mcpServers && { mcpServers: [...agent.mcpServers, ...chatTools(message, toolsUrl)].map(toMcpServer) }),
  }
  return JSON.stringify({ ...message, params: message.params && { ...message.params, ...own } })
}

/** The agent's input is closed when the pipe's is, or at a line that it must not read. */
export function passInput(pipe: Pipe, stdin: Socket, lodging: Lodging): void {
  const cutter = new LineCutter()
  const close = (): void => void stdin.end()
  pipe.on('data', (bytes: Buffer) => {
    try {
      for (const line of cutter.cut(bytes))
        if (stdin.writable && !stdin.write(`${localized(line, lodging)}\n`)) pipe.pause()
    } catch (error) {
      lodging.premises.log.warn(`A gateway's request is refused. ${error instanceof GatewayError ? error.message : ''}`)
      close()
    }
  })
  for (const event of ['drain', 'close']) stdin.on(event, () => pipe.resume())
  for (const event of ['end', 'close']) pipe.once(event, close)
  if (pipe.destroyed) close()
}
