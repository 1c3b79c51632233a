import { setFlagsFromString } from 'node:v8'
import type { Log } from '../../base/log.js'
import type { Agent, AgentSession, OpenRequest, SessionSummary } from '../agent.js'
import { type LlmSettings, scopeOf } from '../settings.js'
import type { AgentTransport } from '../transport.js'
import type { SessionArchive } from './archive.js'
import { sharedClients } from './formats.js'
import { History } from './history.js'
import { pastOf } from './messages.js'
import { LlmSession, type Workshop } from './session.js'
import { SkillShelf } from './skills.js'

// What a stream allocates for one chunk lives until the next, long enough to reach the old heap, which V8 lets grow
// fourfold between collections. This holds for the whole process, so it is set only once this agent is used.
setFlagsFromString('--heap-growing-percent=20')

/** The built-in agent: a model behind an API, and tools that the gateway runs for it. */
export class LlmAgent implements Agent {
  readonly #archive: SessionArchive
  readonly #workshop: Workshop

  constructor(settings: LlmSettings, transport: AgentTransport, archive: SessionArchive, log: Log) {
    const skills = new SkillShelf(settings.skillsDirectory, log)
    this.#archive = archive
    this.#workshop = {
      settings,
      log,
      skills,
      connect: sharedClients(settings),
      spawn: (tool) => transport(settings.id, tool),
    }
  }

  async open(request: OpenRequest): Promise<AgentSession> {
    const scope = scopeOf(this.#workshop.settings, request.territory().cwd)
    const history = await History.open(this.#archive, scope, request.sessionId)
    return new LlmSession(this.#workshop, request, history, request.recall ? pastOf(await history.everything()) : [])
  }

  async list(cwd: string): Promise<SessionSummary[]> {
    const sessions = await this.#archive.list(scopeOf(this.#workshop.settings, cwd))
    return sessions.map(({ id, title, updatedAt }) => ({
      sessionId: id,
      cwd,
      title: title ?? undefined,
      updatedAt: new Date(updatedAt).toISOString(),
    }))
  }

  /** There is no process to start, but a broken skill is better named now than at the first message. */
  keepWarm(warm: boolean): void {
    if (warm) void this.#workshop.skills.load()
  }
}
