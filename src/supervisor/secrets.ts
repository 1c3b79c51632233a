import { Redactor } from '../base/redactor.js'
import type { Config } from '../config/config.js'
import { looksSecret } from '../config/variables.js'

/** The gateway's own credentials are kept from agents. Those, and the agents' own, are masked in logs and errors. */
export class Secrets {
  readonly redactor = new Redactor()
  readonly masked: string[] = []
  readonly #own = new Redactor()
  readonly #variables = new Set<string>()

  constructor(config: Config) {
    this.learn(config)
  }

  /** Those of earlier configs stay secret. */
  learn({ secrets, agents }: Config): void {
    for (const secret of secrets.values) this.add(secret)
    for (const name of secrets.variables) this.#variables.add(name)
    const maps = Object.values(agents).flatMap(({ env, mcpServers }) => [
      env,
      ...mcpServers.map((server) => ('url' in server ? server.headers : server.env)),
    ])
    for (const [name, value = ''] of [process.env, ...maps].flatMap((map) => Object.entries(map))) {
      // A number is a setting, such as a limit on tokens.
      if (looksSecret(name) && /\D/.test(value)) this.#mask(value.replace(/^Bearer /i, ''))
    }
  }

  add(secret: string): void {
    this.#own.add(secret)
    this.#mask(secret)
  }

  /** This process's environment, without anything that holds or gave one of the gateway's credentials. */
  get environmentForAgents(): NodeJS.ProcessEnv {
    const isClean = ([name, value = '']: [string, string | undefined]): boolean =>
      !this.#variables.has(name) && !this.#own.reveals(value)
    return Object.fromEntries(Object.entries(process.env).filter(isClean))
  }

  #mask(secret: string): void {
    if (this.masked.includes(secret)) return
    this.redactor.add(secret)
    this.masked.push(secret)
  }
}
