import { hash } from 'node:crypto'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import type { CallToolResult, ContentBlock, ListToolsResult } from '@modelcontextprotocol/sdk/types.js'
import { withDeadline } from '../../../base/promises.js'
import { MINUTE } from '../../../base/time.js'
import { VERSION } from '../../../base/version.js'
import { allPages } from '../../pages.js'
import type { McpServer } from '../../settings.js'
import type { AgentPipe } from '../../transport.js'
import { endSession, explainRemote, type RemoteMcpServer, remoteTransport, whenLost } from './mcp-remote.js'
import type { Spawn, Tool } from './tool.js'

const CALL_DEADLINE_MS = 10 * MINUTE
const MAX_NAME_LENGTH = 64

export class McpConnection {
  isOpen = true
  readonly #name: string
  readonly #client = new Client({ name: 'tia-gateway', version: VERSION })
  readonly #connected: Promise<void>
  #process: Promise<AgentPipe> | undefined

  constructor(server: McpServer, cwd: string, spawn: Spawn) {
    this.#name = server.name
    const connecting = 'url' in server ? this.#reach(server) : this.#start(cwd, spawn)
    this.#connected = withDeadline(connecting, MINUTE, () => new Error('It did not answer within a minute.'))
  }

  /** Rejects with the cause, in words for the operator. */
  async tools(): Promise<Tool[]> {
    const pages = await this.#listTools().catch((error) => Promise.reject(new Error(explainRemote(error))))
    return pages
      .flatMap(({ tools }) => tools)
      .map(({ name, description = '', inputSchema }) => ({
        name: nameForModel(`${this.#name}__${name}`),
        description,
        inputSchema,
        prepare: (input) => ({ run: (signal) => this.#call(name, input, signal) }),
      }))
  }

  /** Resolves once the server's process is gone. Never rejects. */
  async close(): Promise<void> {
    this.isOpen = false
    const process = await this.#process?.catch(() => undefined)
    await endSession(this.#client)
    await this.#client.close().catch(() => {})
    process?.end()
    await process?.exited
  }

  async #reach(server: RemoteMcpServer): Promise<void> {
    await this.#client.connect(remoteTransport(server))
    whenLost(this.#client, () => void (this.isOpen && this.close()))
  }

  async #start(cwd: string, spawn: Spawn): Promise<void> {
    this.#process = spawn({ type: 'mcp', server: this.#name, cwd })
    const { stdin, stdout, exited } = await this.#process
    void exited.then(() => this.close())
    // The SDK's client transport would spawn from this thread. The framing is the same in both directions.
    await this.#client.connect(new StdioServerTransport(stdout, stdin))
  }

  async #listTools(): Promise<ListToolsResult[]> {
    await this.#connected
    return allPages((cursor) => this.#client.listTools({ cursor }))
  }

  async #call(name: string, input: unknown, signal: AbortSignal): Promise<string> {
    // The SDK never takes its listener off a signal, so each call gets its own.
    const options = { signal: AbortSignal.any([signal]), timeout: CALL_DEADLINE_MS }
    const calling = this.#client.callTool({ name, arguments: Object(input) }, undefined, options)
    // The SDK would report a cancel as a timeout of the server.
    const result = (await calling.catch((error) => Promise.reject(signal.reason ?? error))) as CallToolResult
    const text = result.content.map(textOf).join('\n') || JSON.stringify(result.structuredContent ?? {})
    if (result.isError) throw new Error(text)
    return text
  }
}

/** APIs take only short ASCII names. One that has to change gets a hash, so that it stays unlike the others. */
function nameForModel(name: string): string {
  const plain = name.replace(/^[^a-z_]|[^\w-]/gi, '_')
  if (plain === name && name.length <= MAX_NAME_LENGTH) return name
  return `${plain.slice(0, MAX_NAME_LENGTH - 9)}_${hash('sha256', name).slice(0, 8)}`
}

function textOf(block: ContentBlock): string {
  if (block.type === 'text') return block.text
  if (block.type === 'resource_link') return block.uri
  if (block.type === 'resource') return 'text' in block.resource ? block.resource.text : block.resource.uri
  return `[${block.mimeType}, which cannot be shown here]`
}
