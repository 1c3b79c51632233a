import { programOf, usesNpx } from '../protocols/launch.js'
import type { AgentSettings } from '../protocols/settings.js'
import type { AgentNews, SpawnRequest } from '../sessions/contract.js'
import { AgentChild, killTree } from './agent-child.js'
import type { AgentServices } from './services.js'

/** The agents whose download has been mentioned. */
const announced = new WeakSet<AgentSettings>()

/** The agent processes of one session thread. They end with it. */
export class AgentChildren {
  readonly #services: AgentServices
  readonly #tell: (news: AgentNews) => void
  readonly #children = new Map<string, Pick<AgentChild, 'end'>>()

  constructor(services: AgentServices, tell: (news: AgentNews) => void) {
    this.#services = services
    this.#tell = tell
  }

  get count(): number {
    return this.#children.size
  }

  async spawn(request: SpawnRequest): Promise<{ downloading: boolean }> {
    const { config, store, cluster } = this.#services
    if (request.on && cluster) {
      const remote = cluster.host(request.on.host).spawn(request, this.#tell)
      this.#children.set(request.mark, remote)
      void remote.gone.then(() => this.#children.delete(request.mark))
      return remote.started
    }
    const agent = config.agents[request.agentId] as AgentSettings
    const program = programOf(agent, request.tool)
    const child = new AgentChild(this.#services, program, request)
    this.#children.set(request.mark, child)
    void child.gone.then((how) => {
      this.#children.delete(request.mark)
      this.#tell({ type: 'agent-exited', mark: request.mark, how })
      // A mark that stays costs the next start one look.
      store.transact(({ processes }) => processes.remove(request.mark), false).catch(() => {})
    })
    await child.started
    if (program.role === 'agent' && usesNpx(program) && !announced.has(agent)) {
      announced.add(agent)
      const log = this.#services.logs.of(`agent/${agent.id}`)
      log.info(`Starting ${agent.label} with npx. The first time, it is downloaded, which can take minutes.`)
    }
    return { downloading: usesNpx(program) }
  }

  end(mark: string): void {
    void this.#children.get(mark)?.end()
  }

  async endAll(): Promise<void> {
    await Promise.all([...this.#children.values()].map((child) => child.end()))
  }
}

/** Ends what a gateway that was killed left running. No session may be loaded before this is done. */
export async function endLeftoverAgents({ store }: AgentServices): Promise<void> {
  for (const mark of store.tables.processes.all()) {
    await killTree(mark)
    await store.transact(({ processes }) => processes.remove(mark), false)
  }
}
