import { hash } from 'node:crypto'
import { existsSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { basename, dirname, join } from 'node:path'
import type * as z from 'zod'
import { GatewayError } from '../base/errors.js'
import type { LogLevel } from '../base/log.js'
import { gatewayFolder, resolvePath, stateRoot } from '../os/home.js'
import type { Policy } from '../policy/policy.js'
import type { AgentSettings } from '../protocols/settings.js'
import { resolveAgents } from './agents.js'
import { conflictsIn } from './conflicts.js'
import { type Fields, text } from './fields.js'
import { type CheckedConfig, configSchema } from './schema.js'
import { type ConfigSource, configError, type KeyPath, type Problem } from './source.js'
import { expandVariables, looksSecret } from './variables.js'

export interface ChannelConfig {
  id: string
  type: string
  /** The file of a third party's connector. */
  module?: string
  agent?: string
  [key: string]: unknown
}

/** A config that has been checked in full, as plain data. */
export interface Config {
  gateway: CheckedConfig['gateway'] & { name: string; mediaTempDir: string }
  agents: Record<string, AgentSettings>
  defaultAgent: string
  policy: Policy
  budget: CheckedConfig['budget']
  cluster?: CheckedConfig['cluster']
  channels: ChannelConfig[]
  /** Where it came from. */
  origin: { directory: string; file?: string }
  /** The gateway's own credentials, and the variables that they came from. */
  secrets: { values: string[]; variables: string[] }
  /** Its config and state, which no agent may read. */
  closedPaths: string[]
}

/** What the command line lays over the config. */
export interface Overrides {
  agent?: string
  cwd?: string
  showThoughts?: boolean
  showTools?: boolean
  logLevel?: LogLevel
  autoApprove?: boolean
  web?: boolean
  /** For a command that runs nothing, so that the agent and the channels may be left to `start`'s flags. */
  partial?: boolean
}

export const WEB_PORT = 4311

/** Also of an entry that has not been checked. */
export const channelIdOf = ({ id, type }: { id?: unknown; type?: unknown }, index: number): string =>
  String(id ?? `${type}-${index + 1}`)

/** Checks every key, but not yet that there is enough to run. */
export async function checkConfig(
  source: ConfigSource,
): Promise<{ checked: CheckedConfig } & Pick<Config, 'secrets' | 'closedPaths'>> {
  const { value, problems, origins } = expandVariables(source.value, process.env)
  if (problems.length > 0) throw configError(source, problems)

  const secrets: Config['secrets'] = { values: [], variables: [] }
  const closedPaths = [stateRoot(), ...(source.file ? [source.file] : [])]
  const path = (): z.ZodType<string, string> =>
    text().transform((written) => resolvePath(source.baseDirectory, written))
  const noting =
    (note: (value: string) => void) =>
    (value: string): string => {
      note(value)
      return value
    }
  const fields: Fields = {
    path,
    statePath: () => path().transform(noting((folder) => closedPaths.push(folder))),
    secret: () =>
      text().transform(
        noting((secret) => {
          secrets.values.push(secret)
          secrets.variables.push(...(origins.get(secret) ?? []))
        }),
      ),
  }
  const { channels } = Object(value) as { channels?: unknown }
  const schema = await configSchema(fields, Array.isArray(channels) ? channels : [])
  const result = schema.safeParse(value, { jitless: true })
  if (!result.success) throw configError(source, result.error.issues.map(toProblem))
  for (const [index, channel] of (result.data.channels as ChannelConfig[]).entries()) {
    if (channel.module) channel.module = locateModule(source, channel.module, ['channels', index, 'module'])
    for (const secret of unmarkedSecretsIn(channel)) fields.secret().parse(secret)
    if (typeof channel.proxy === 'string' && channel.proxy.includes('@'))
      secrets.variables.push(...(origins.get(channel.proxy) ?? []))
  }
  return { checked: result.data, secrets, closedPaths }
}

export async function loadConfig(source: ConfigSource, directory: string, overrides: Overrides = {}): Promise<Config> {
  const { checked, secrets, closedPaths } = await checkConfig(source)
  const { agent } = checked.protocol
  if (overrides.cwd) agent.cwd = resolvePath(source.baseDirectory, overrides.cwd)
  if (overrides.showThoughts) agent.showThoughts = true
  if (overrides.showTools) agent.showTools = true

  const { agents, defaultAgent: chosen } = resolveAgents(checked.protocol, directory, overrides.agent)
  const defaultAgent = chosen ?? (overrides.partial ? 'claude' : undefined)
  if (!defaultAgent) {
    const remedy =
      'Set protocol.agent.preset or protocol.agent.command, or pass --agent. "tia-gateway agents" lists the presets.'
    throw new GatewayError('CONFIG_INCOMPLETE', `No agent is chosen. ${remedy}`)
  }
  const { cwd } = agents[defaultAgent] as AgentSettings
  if (!existsSync(cwd) || !statSync(cwd).isDirectory()) {
    const message = `the agent's directory ${cwd} does not exist.`
    throw overrides.cwd
      ? new GatewayError('CONFIG_INVALID', `--cwd: ${message}`)
      : configError(source, [{ path: ['protocol', 'agent', 'cwd'], message }])
  }

  const channels = checked.channels.map((channel, index) => ({ ...channel, id: channelIdOf(channel, index) }))
  const conflicts = conflictsIn(checked, { agents, defaultAgent, channels })
  if (conflicts.length > 0) throw configError(source, conflicts)
  if (overrides.web) await addWebChat(channels, source)
  if (channels.length === 0 && !overrides.partial) {
    throw new GatewayError(
      'CONFIG_INCOMPLETE',
      'No channel is configured. Add one under "channels", or pass --web for the web chat.',
    )
  }

  const name = checked.gateway.name ?? nameFor(source.file, directory)
  const mediaTempDir = checked.gateway.mediaTempDir ?? join(gatewayFolder(name), 'media')
  return {
    gateway: { ...checked.gateway, name, mediaTempDir, logLevel: overrides.logLevel ?? checked.gateway.logLevel },
    agents,
    defaultAgent,
    policy: overrides.autoApprove ? { ...checked.policy, default: 'allow' } : checked.policy,
    budget: checked.budget,
    cluster: checked.cluster,
    channels,
    origin: { directory, file: source.file },
    secrets,
    closedPaths,
  }
}

/** A path, or the name of a package that is installed beside the config. */
function locateModule(source: ConfigSource, name: string, path: KeyPath): string {
  const file = resolvePath(source.baseDirectory, name)
  try {
    return existsSync(file) ? file : createRequire(join(source.baseDirectory, 'config')).resolve(name)
  } catch {
    throw configError(source, [{ path, message: `there is no file ${file}, and no package "${name}".` }])
  }
}

/** A proxy's password, and whatever a third party's connector names like a credential. */
function unmarkedSecretsIn({ proxy, ...channel }: ChannelConfig): string[] {
  const password = typeof proxy === 'string' ? /:([^:@/]+)@/.exec(proxy)?.[1] : undefined
  const named = channel.module ? Object.entries(channel).map(([key, value]) => looksSecret(key) && value) : []
  return [password, ...named].filter((value) => typeof value === 'string' && value.trim()) as string[]
}

async function addWebChat(channels: ChannelConfig[], source: ConfigSource): Promise<void> {
  const existing = channels.find(({ type }) => type === 'http')
  if (existing) {
    existing.serveWebApp = true
    return
  }
  const value = { channels: [{ type: 'http', port: WEB_PORT, serveWebApp: true, autoGenerateToken: true }] }
  const { checked } = await checkConfig({ ...source, value })
  channels.push({ ...(checked.channels[0] as ChannelConfig), id: 'web' })
}

/** Readable, and different for every config file or launch directory. */
function nameFor(file: string | undefined, directory: string): string {
  const hint =
    basename(file ? dirname(file) : directory)
      .replace(/[^\w-]+/g, '')
      .slice(0, 20) || 'gateway'
  return `${hint}-${hash('sha256', file ?? directory).slice(0, 8)}`
}

function toProblem(issue: z.core.$ZodIssue): Problem {
  const path = [...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])] as KeyPath
  const missing = issue.code === 'invalid_type' && issue.message.endsWith('received undefined')
  return { path, message: missing ? 'this key is required.' : issue.message.replace(/^Invalid (input|option): /, '') }
}
