// Every key of the config, apart from each channel's own, which stand in its folder.
import * as z from 'zod'
import { LOG_LEVELS } from '../base/log.js'
import { DAY, HOUR, MINUTE, SECOND } from '../base/time.js'
import { messagingSettings } from '../channels/messaging/settings.js'
import { CHANNEL_TYPES, type ChannelType, settingsOf } from '../channels/registry.js'
import { LANGUAGES } from '../chat/phrases/index.js'
import { fits } from '../policy/globs.js'
import { ACTIONS } from '../policy/rules.js'
import { LLM_FORMATS, SKILL_LOADINGS } from '../protocols/settings.js'
import { checkAgentKeys } from './agent-keys.js'
import { cluster, hostName } from './cluster.js'
import { type Fields, flag, httpUrl, section, text, wholeNumber } from './fields.js'

/** These become the names of folders. */
const name = (): z.ZodString =>
  text().regex(/^(?!\.+$)[^\p{Cc}/\\:*?"<>|]{1,64}$/u, 'must be at most 64 characters, without / \\ : * ? " < > |')

/** 0 or less turns the limit off. */
const limit = (): z.ZodType<number, number | string> =>
  wholeNumber(Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER).transform((value) =>
    value > 0 ? value : Number.POSITIVE_INFINITY,
  )

const word = z.union([z.string(), z.number(), z.boolean()], 'must be a string').transform(String)

/** ACP writes these as a list of names and values, and most people as an object. */
const variables = z.preprocess(
  (value) => (Array.isArray(value) ? Object.fromEntries(value.map((pair) => [pair?.name, pair?.value])) : value),
  z.record(z.string(), word),
)

const mcpServer = section({
  name: text(),
  type: z.enum(['stdio', 'http', 'sse']).optional(),
  command: text().optional(),
  args: z.array(word).default([]),
  env: variables.default({}),
  url: httpUrl().optional(),
  headers: variables.default({}),
}).refine(({ command, url }) => Boolean(command) !== Boolean(url), 'needs either "command" or "url"')

/** A list, or an object by name as editors write it. */
const mcpServers = z.preprocess(
  (value) =>
    value?.constructor === Object ? Object.entries(value).map(([name, server]) => ({ name, ...server })) : value,
  z.array(mcpServer),
)

const agentKeys = (fields: Fields) => ({
  host: hostName().optional(),
  args: z.array(word).optional(),
  cwd: fields.path().optional(),
  env: variables.optional(),
  mode: text().optional(),
  mcpServers: mcpServers.optional(),
  sessionsPerProcess: wholeNumber(1).optional(),
  prewarm: flag().optional(),
  terminalOnlyTools: z.array(text()).optional(),
  showThoughts: flag().optional(),
  showTools: flag().optional(),
  format: z.enum(LLM_FORMATS).optional(),
  apiKey: fields.secret().optional(),
  baseUrl: httpUrl().optional(),
  model: text().optional(),
  systemPrompt: z.string().optional(),
  timeout: wholeNumber(1).optional(),
  maxTokens: wholeNumber(1).optional(),
  maxIterations: wholeNumber(1).optional(),
  contextWindow: wholeNumber(1000).optional(),
  skillLoading: z.enum(SKILL_LOADINGS).optional(),
  skillsDirectory: fields.path().optional(),
})

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }))
  } catch {
    return false
  }
}

const budget = section({
  dailyUsd: z
    .preprocess(
      (value: number | string) => (typeof value === 'string' && value.trim() ? Number(value) : value),
      z.number().min(0),
    )
    .optional(),
  dailyTokens: wholeNumber(0, Number.MAX_SAFE_INTEGER).optional(),
})

const gateway = (fields: Fields) =>
  section({
    name: name().optional(),
    logLevel: z.enum(LOG_LEVELS).default('info'),
    language: z.enum(['auto', ...LANGUAGES]).default('auto'),
    maxConcurrentSessions: limit().default(10),
    idleTimeoutMs: limit().default(DAY),
    turnTimeoutMs: wholeNumber(1).default(HOUR),
    cancelGraceMs: wholeNumber().default(5 * SECOND),
    shutdownGraceMs: wholeNumber(0, DAY).default(5 * SECOND),
    sessionThreads: z
      .union([z.literal('each'), wholeNumber(1, 256)], 'must be "each" or a number from 1 to 256')
      .optional(),
    threadMemoryLimitMb: wholeNumber(64).default(1024),
    metricsIntervalMs: wholeNumber(10).default(MINUTE),
    historyDays: limit().default(180),
    mediaTempDir: fields.path().optional(),
    fileTtlMs: limit().default(DAY),
    maxFileBytes: wholeNumber(1, Number.MAX_SAFE_INTEGER).default(100 * 2 ** 20),
    transcription: section({
      baseUrl: httpUrl(),
      apiKey: fields.secret().optional(),
      model: text().default('whisper-1'),
    }).optional(),
    timeZone: text().refine(isTimeZone, 'must be a time zone such as Asia/Shanghai').optional(),
  })

const protocolType = z.enum(['acp', 'llm'])

const protocol = (fields: Fields) =>
  section({
    type: protocolType.default('acp'),
    agent: section({ preset: text().optional(), command: text().optional(), ...agentKeys(fields) }).prefault({}),
    agents: z
      .record(
        z.string(),
        section({
          label: text().optional(),
          description: z.string().optional(),
          type: protocolType.optional(),
          command: text().optional(),
          ...agentKeys(fields),
        }),
      )
      .default({}),
  }).superRefine(checkAgentKeys)

const TOOL_KINDS = ['read', 'edit', 'delete', 'move', 'search', 'execute', 'think', 'fetch', 'switch_mode', 'other']

const rule = () =>
  section({
    action: z.enum(ACTIONS),
    // A misspelt kind would leave a denial without effect.
    kind: text()
      .refine((glob) => TOOL_KINDS.some((kind) => fits(glob, kind)), `must match one of ${TOOL_KINDS.join(', ')}`)
      .optional(),
    tool: text().optional(),
    command: text().optional(),
    path: text().optional(),
    sender: word.pipe(text()).optional(),
  })

const policy = () =>
  section({
    default: z.enum(ACTIONS).default('require_approval'),
    rules: z.array(rule()).default([]),
    shellConfirmList: z.array(text()).default([]),
    approvalTimeoutMs: wholeNumber(1).default(10 * MINUTE),
  })

const CHANNEL_TYPE_NAMES = Object.keys(CHANNEL_TYPES) as ChannelType[]

/** The keys of a type of channel that is not among those `inUse` are not loaded, and not checked. */
async function channel(fields: Fields, inUse: readonly { type?: unknown; module?: unknown }[]) {
  const builtIn = CHANNEL_TYPE_NAMES.map(async (type) => {
    const own = inUse.some((used) => used?.type === type) ? await settingsOf(type, fields) : {}
    return section({ type: z.literal(type), id: name().optional(), agent: text().optional(), ...own })
  })
  // A third party's keys are its own to check.
  const foreignTypes = new Set(
    inUse.flatMap((used) =>
      used?.module && !(String(used.type) in CHANNEL_TYPES) ? String(used.type ?? 'module') : [],
    ),
  )
  const foreign = [...foreignTypes].map((type) =>
    z.looseObject({
      type: z.literal(type),
      id: name().optional(),
      agent: text().optional(),
      module: text(),
      ...messagingSettings(),
    }),
  )
  const [first, ...others] = [...(await Promise.all(builtIn)), ...foreign]
  return z.preprocess(
    (value: { module?: unknown } | null) => (value?.module ? { type: 'module', ...value } : value),
    z.discriminatedUnion('type', [first as NonNullable<typeof first>, ...others], {
      error: `must be one of ${CHANNEL_TYPE_NAMES.join(', ')}, unless "module" names a connector`,
    }),
  )
}

export async function configSchema(fields: Fields, channelsInUse: readonly object[]) {
  return section({
    $schema: z.string().optional(),
    gateway: gateway(fields).prefault({}),
    protocol: protocol(fields).prefault({}),
    policy: policy().prefault({}),
    budget: budget.prefault({}),
    cluster: cluster(fields).optional(),
    channels: z.array(await channel(fields, channelsInUse)).default([]),
  })
}

export type CheckedConfig = z.output<Awaited<ReturnType<typeof configSchema>>>
