import type { ListSessionsResponse } from '@agentclientprotocol/sdk'
import { GatewayError, messageOf } from '../../base/errors.js'
import type { Log } from '../../base/log.js'
import { unlessAborted, withDeadline } from '../../base/promises.js'
import type { Agent, AgentSession, OpenRequest, SessionSummary } from '../agent.js'
import { allPages } from '../pages.js'
import type { AcpSettings } from '../settings.js'
import type { AgentTransport } from '../transport.js'
import type { Connection } from './connection.js'
import { ANSWER_DEADLINE_MS } from './deadline.js'
import { openSession } from './opening.js'
import { type Preset, recognize } from './presets.js'
import { AgentProcess } from './process.js'
import { offerTools, type ToolOffer } from './tool-server.js'

/** One agent's processes in this thread: as few as its sessions need, and one more with room while it is kept warm. */
export class AcpAgent implements Agent {
  readonly #settings: AcpSettings
  readonly #preset: Preset | undefined
  readonly #transport: AgentTransport
  readonly #log: Log
  readonly #processes = new Set<AgentProcess>()
  #warm = false

  constructor(settings: AcpSettings, transport: AgentTransport, log: Log) {
    this.#settings = settings
    this.#preset = recognize(settings.command, settings.args)
    this.#transport = transport
    this.#log = log
  }

  async open(request: OpenRequest): Promise<AgentSession> {
    const process = this.#withRoom()
    const shared = this.#settings.sessionsPerProcess > 1
    let offer: ToolOffer | undefined
    const leave = async (freed: boolean): Promise<void> => {
      offer?.withdraw()
      process.leaveSeat(freed)
      this.#retireUnneeded()
      if (!shared) await process.gone
    }
    process.takeSeat()
    const endWork = process.beginWork()
    try {
      if (await process.isDownloading()) request.onDownload()
      const connection = await unlessAborted(process.ready, request.signal)
      offer = await offerTools(request.tools, Boolean(connection.capabilities.mcpCapabilities?.http))
      return await openSession(
        { process, connection, preset: this.#preset, shared, tools: offer.server, leave },
        this.#settings,
        request,
      )
    } catch (error) {
      offer?.withdraw()
      process.leaveSeat(shared)
      throw error
    } finally {
      endWork()
      this.#retireUnneeded()
    }
  }

  async list(cwd: string): Promise<SessionSummary[] | undefined> {
    const process = [...this.#processes].find(({ retired }) => !retired) ?? this.#spawn()
    const endWork = process.beginWork()
    try {
      const connection = await process.ready
      if (!connection.capabilities.sessionCapabilities?.list) return undefined
      const late = (): Error => new GatewayError('AGENT_TIMEOUT', 'The agent did not list its sessions in time.')
      return await withDeadline(listSessions(connection, cwd), ANSWER_DEADLINE_MS, late).catch(async (error) => {
        throw await connection.explain(error)
      })
    } finally {
      endWork()
      this.#retireUnneeded()
    }
  }

  keepWarm(warm: boolean): void {
    this.#warm = warm && this.#settings.prewarm
    if (!this.#warm) return this.#retireUnneeded()
    this.#withRoom().ready.catch((error) =>
      this.#log.warn(`${this.#settings.label} does not start. ${messageOf(error)}`),
    )
  }

  #withRoom(): AgentProcess {
    return [...this.#processes].find(({ hasRoom }) => hasRoom) ?? this.#spawn()
  }

  #spawn(): AgentProcess {
    const process = new AgentProcess(this.#transport(this.#settings.id), this.#settings.sessionsPerProcess, this.#log)
    this.#processes.add(process)
    void process.gone.then(() => this.#processes.delete(process))
    return process
  }

  #retireUnneeded(): void {
    const spare = this.#warm && [...this.#processes].find(({ hasRoom }) => hasRoom)
    for (const process of this.#processes) if (process.isEmpty && process !== spare) process.retire()
  }
}

async function listSessions({ agent }: Connection, cwd: string): Promise<SessionSummary[]> {
  const pages = await allPages<ListSessionsResponse>((cursor) => agent.request('session/list', { cwd, cursor }))
  return pages
    .flatMap((page) => page.sessions)
    .map(({ sessionId, cwd, title, updatedAt }) => ({
      sessionId,
      cwd,
      title: title ?? undefined,
      updatedAt: updatedAt ?? undefined,
    }))
}
