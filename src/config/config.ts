import { createHash } from 'node:crypto'
import { statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type * as z from 'zod'
import { GatewayError } from '../base/errors.js'
import type { LogLevel } from '../base/log.js'
import type { ChannelType } from '../channels/registry.js'
import { gatewayFolder, resolvePath, stateRoot } from '../os/home.js'
import type { Policy } from '../policy/policy.js'
import type { AgentSettings } from '../protocols/settings.js'
import { resolveAgents } from './agents.js'
import { type Fields, text } from './fields.js'
import { type CheckedConfig, configSchema } from './schema.js'
import { type ConfigSource, configError, type KeyPath, type Problem } from './source.js'
import { expandVariables } from './variables.js'

export interface ChannelConfig {
  id: string
  type: ChannelType
  [key: string]: unknown
}

/** A config that has been checked in full, as plain data. */
export interface Config {
  gateway: CheckedConfig['gateway'] & { name: string; mediaTempDir: string }
  agents: Record<string, AgentSettings>
  defaultAgent: string
  policy: Policy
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
}

const WEB_PORT = 4311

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
  const schema = await configSchema(fields, Array.isArray(channels) ? channels.map((channel) => channel?.type) : [])
  const result = schema.safeParse(value, { jitless: true })
  if (!result.success) throw configError(source, result.error.issues.map(toProblem))
  return { checked: result.data, secrets, closedPaths }
}

export async function loadConfig(source: ConfigSource, directory: string, overrides: Overrides = {}): Promise<Config> {
  const { checked, secrets, closedPaths } = await checkConfig(source)
  const { agent } = checked.protocol
  if (overrides.cwd) agent.cwd = resolvePath(source.baseDirectory, overrides.cwd)
  if (overrides.showThoughts) agent.showThoughts = true
  if (overrides.showTools) agent.showTools = true

  const { agents, defaultAgent } = resolveAgents(checked.protocol, directory, overrides.agent)
  if (!defaultAgent) {
    const remedy =
      'Set protocol.agent.preset or protocol.agent.command, or pass --agent. "tia-gateway agents" lists the presets.'
    throw new GatewayError('CONFIG_INCOMPLETE', `No agent is chosen. ${remedy}`)
  }
  const { cwd } = agents[defaultAgent] as AgentSettings
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    const message = `the agent's directory ${cwd} does not exist.`
    throw overrides.cwd
      ? new GatewayError('CONFIG_INVALID', `--cwd: ${message}`)
      : configError(source, [{ path: ['protocol', 'agent', 'cwd'], message }])
  }

  const channels = checked.channels.map((channel, index) => ({
    ...channel,
    id: channel.id ?? `${channel.type}-${index + 1}`,
  }))
  const repeated = channels.findIndex(({ id }, index) => channels.findIndex((other) => other.id === id) < index)
  if (repeated >= 0)
    throw configError(source, [{ path: ['channels', repeated, 'id'], message: 'another channel has this id.' }])
  if (overrides.web) await addWebChat(channels, source)
  if (channels.length === 0) {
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
    channels,
    origin: { directory, file: source.file },
    secrets,
    closedPaths,
  }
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
  return `${hint}-${createHash('sha256')
    .update(file ?? directory)
    .digest('hex')
    .slice(0, 8)}`
}

function toProblem(issue: z.core.$ZodIssue): Problem {
  const path = [...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])] as KeyPath
  const missing = issue.code === 'invalid_type' && issue.message.endsWith('received undefined')
  return { path, message: missing ? 'this key is required.' : issue.message.replace(/^Invalid (input|option): /, '') }
}
