import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { connect } from 'node:net'
import type { Readable } from 'node:stream'
import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf, GatewayError, messageOf } from '../base/errors.js'
import { succeedsWithin } from '../base/promises.js'
import { SECOND } from '../base/time.js'
import { withLoopbackUnproxied } from '../os/no-proxy.js'
import { signalTree, treeRoot } from '../os/process-tree.js'
import type { Program } from '../protocols/launch.js'
import type { SpawnRequest } from '../sessions/contract.js'
import { AgentStderr } from './agent-stderr.js'
import type { AgentServices } from './services.js'

/** Agents end the commands that they are running when their input closes, but not when they are signalled. */
const LEAVE_BY_ITSELF_MS = 3 * SECOND
const LEAVE_ON_SIGNAL_MS = 500

/** Kills a tree until nothing of it is left: a process may start another while it is being looked for. */
export async function killTree(mark: string, pid?: number): Promise<void> {
  for (
    let round = 0;
    round < 50 && (await signalTree({ mark, pid: round === 0 ? pid : undefined }, 'SIGKILL'));
    round++
  )
    await sleep(20)
}

/** The process of an agent or of one of its tools, and all that it starts. */
export class AgentChild {
  /** Rejects with a `GatewayError` if the program cannot be started. */
  readonly started: Promise<ChildProcess>
  /** Resolves, with a sentence on how it ended, once the whole tree is gone. */
  readonly gone: Promise<string>
  readonly #mark: string
  #exit: Promise<string> = Promise.resolve('The agent did not start.')
  #ending: Promise<void> | undefined

  constructor(services: AgentServices, program: Program, request: SpawnRequest) {
    this.#mark = request.mark
    this.started = this.#spawn(services, program, request)
    this.gone = this.started.then(
      () => this.#exit,
      () => this.#exit,
    )
  }

  /** Its input must have been closed already. */
  end(): Promise<void> {
    this.#ending ??= this.#end()
    return this.#ending
  }

  async #spawn(services: AgentServices, program: Program, request: SpawnRequest): Promise<ChildProcess> {
    const { default: spawn } = await import('cross-spawn')
    // Recorded first, so that there is no moment at which a killed gateway leaves a process that it does not know of.
    await services.store.transact(({ processes }) => processes.add(request.mark), false)
    const sockets = request.sockets.map((path) => connect(path))
    try {
      await Promise.all(sockets.map((socket) => once(socket, 'connect')))
      const env = { ...services.secrets.environmentForAgents, ...program.env }
      const child = spawn(program.command, program.args, {
        ...treeRoot(request.mark, program.role === 'agent' ? withLoopbackUnproxied(env) : env),
        cwd: program.cwd,
        shell: program.shell,
        stdio: [...sockets, 'pipe'],
      })
      await once(child, 'spawn')
      this.#exit = this.#watch(child, services, program)
      return child
    } catch (error) {
      throw new GatewayError('AGENT_NOT_STARTED', explain(error, program))
    } finally {
      for (const socket of sockets) socket.destroy()
    }
  }

  async #watch(child: ChildProcess, { logs, secrets }: AgentServices, { agentId, role }: Program): Promise<string> {
    const log = logs.of(`agent/${agentId}`, { agentPid: child.pid })
    const stderr = new AgentStderr(child.stderr as Readable, log, secrets.redactor)
    const drained = new Promise((resolve) => child.stderr?.once('close', resolve))
    log.debug(`${role} started`)
    const [status, signal] = await once(child, 'exit')
    await killTree(this.#mark, child.pid)
    await succeedsWithin(drained, 200)
    child.stderr?.destroy()
    const how = signal ? `The ${role} was ended by ${signal}.` : `The ${role} exited with status ${status}.`
    log[role === 'command' || (this.#ending && !status) ? 'debug' : 'warn'](how)
    return stderr.lastWords ? `${how} Its last output:\n${stderr.lastWords}` : how
  }

  async #end(): Promise<void> {
    const pid = await this.started.then(
      (child) => child.pid,
      () => undefined,
    )
    if (await succeedsWithin(this.gone, LEAVE_BY_ITSELF_MS)) return
    await signalTree({ mark: this.#mark, pid }, 'SIGTERM')
    if (!(await succeedsWithin(this.gone, LEAVE_ON_SIGNAL_MS))) await killTree(this.#mark, pid)
    await this.gone
  }
}

function explain(error: unknown, { command, cwd }: Program): string {
  if (!existsSync(cwd)) return `The agent's directory ${cwd} does not exist.`
  if (codeOf(error) === 'ENOENT')
    return `The command "${command}" was not found. Install it, or correct protocol.agent in the config.`
  if (codeOf(error) === 'EACCES') return `The command "${command}" is not executable.`
  return `The command "${command}" could not be started: ${messageOf(error)}.`
}
