import { programOf, usesNpx } from '../protocols/launch.js'
import type { AgentSettings } from '../protocols/settings.js'
import type { SpawnRequest } from '../sessions/contract.js'
import { AgentChild, killTree } from './agent-child.js'
import type { Services } from './services.js'

/** The agents whose download has been mentioned. */
const announced = new WeakSet<AgentSettings>()

/** The agent processes of one session thread. They end with it. */
export class AgentChildren {
  readonly #services: Services
  readonly #onExit: (mark: string, how: string) => void
  readonly #children = new Map<string, AgentChild>()

  constructor(services: Services, onExit: (mark: string, how: string) => void) {
    this.#services = services
    this.#onExit = onExit
  }

  get count(): number {
    return this.#children.size
  }

  async spawn(request: SpawnRequest): Promise<{ downloading: boolean }> {
    const { config, store } = this.#services
    const agent = config.agents[request.agentId] as AgentSettings
    const program = programOf(agent, request.tool)
    const child = new AgentChild(this.#services, program, request)
    this.#children.set(request.mark, child)
    void child.gone.then((how) => {
      this.#children.delete(request.mark)
      this.#onExit(request.mark, how)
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
export async function endLeftoverAgents({ store }: Services): Promise<void> {
  for (const mark of store.tables.processes.all()) {
    await killTree(mark)
    await store.transact(({ processes }) => processes.remove(mark), false)
  }
}
