import { log } from '@clack/prompts'
import { ONLY_FOR } from '../../config/agent-keys.js'
import { parseCommandLine } from '../../config/agents.js'
import type { ConfigDraft } from '../../config/editing.js'
import type { AgentSettings } from '../../protocols/settings.js'
import { tryAgent } from './agent-trial.js'
import { cautionsAbout } from './cautions.js'
import { changesAt, checkWith, hasAgent, written } from './draft-parts.js'
import { presetOffers } from './installed.js'
import { askKeys, askText, type Choice, choose, type Keys, showFailure, waitFor } from './prompts.js'

type Edit = (draft: ConfigDraft) => ConfigDraft | Promise<ConfigDraft>

const APIS = [
  { value: 'openai', label: 'OpenAI, or any compatible service', variable: 'OPENAI_API_KEY' },
  { value: 'claude', label: 'Anthropic', variable: 'ANTHROPIC_API_KEY' },
  { value: 'gemini', label: 'Google Gemini', variable: 'GEMINI_API_KEY' },
]

const AFTER_FAILURE = [
  { value: 'again', label: 'Try it again', hint: 'after logging in to it in another terminal, say' },
  { value: 'change', label: 'Change the agent' },
  { value: 'keep', label: 'Keep it anyway' },
]

/** Picks the agent, and proves that it answers. */
export async function agentStep(start: ConfigDraft): Promise<ConfigDraft> {
  for (let draft = start; ; ) {
    const edit = await choose('Which agent should answer?', choicesFor(draft))
    try {
      draft = await edit(draft)
    } catch (error) {
      showFailure(error)
      continue
    }
    let next = 'again'
    while (next === 'again') next = (await answers(draft)) ? 'keep' : await choose('What now?', AFTER_FAILURE)
    if (next === 'keep') return draft
  }
}

function choicesFor(draft: ConfigDraft): Choice<Edit>[] {
  const { protocol, agent } = written(draft)
  const preset =
    (id: string): Edit =>
    (before) =>
      withAgent(before, 'acp', { preset: id })
  const current = { value: () => draft, label: `Keep ${agent.preset ?? agent.command ?? agent.model ?? 'it'}` }
  return [
    ...(hasAgent(draft) ? [current] : []),
    ...Object.keys(Object(protocol.agents)).map((id) => ({ value: preset(id), label: `${id} (from the config)` })),
    ...presetOffers().map(({ id, label, installed }) => ({
      value: preset(id),
      label: installed ? `${label} (installed)` : label,
      hint: installed ? undefined : 'downloaded on first use',
    })),
    { value: askCommand, label: 'Another ACP agent, by its command' },
    { value: askModel, label: 'The built-in agent, with an API key' },
  ]
}

async function askCommand(draft: ConfigDraft): Promise<ConfigDraft> {
  const line = await askText({ message: 'The command that starts it, with its arguments' })
  return withAgent(draft, 'acp', { ...parseCommandLine(line) })
}

async function askModel(draft: ConfigDraft): Promise<ConfigDraft> {
  const { agent } = written(draft)
  const format = await choose<unknown>('Which API?', APIS, agent.format)
  // A key and an address belong to one service, and must not be sent to another.
  const current = format === (agent.format ?? 'openai') ? agent : {}
  const message = current.baseUrl ? 'Its address' : "Its address (blank for the maker's own)"
  const { baseUrl } = await askKeys([{ key: 'baseUrl', message, optional: true }], current)
  const variable = baseUrl ? undefined : APIS.find(({ value }) => value === format)?.variable
  const rest = await askKeys(
    [
      { key: 'apiKey', message: 'API key', secret: true, optional: Boolean(baseUrl), variable },
      { key: 'model', message: "The model's name" },
    ],
    baseUrl === current.baseUrl ? current : {},
  )
  return withAgent(draft, 'llm', { format, baseUrl, ...rest })
}

/** Drops the keys that were about the earlier agent, and keeps those on how the user likes to work. */
function withAgent(draft: ConfigDraft, type: AgentSettings['type'], keys: Keys): ConfigDraft {
  const { protocol } = written(draft)
  const stale = ['preset', 'command', 'args', 'mode', ...ONLY_FOR[type === 'acp' ? 'llm' : 'acp']]
  const typeBefore = protocol.type ?? 'acp'
  // These have had their type from `protocol.type`.
  const untyped = Object.entries<Keys>(Object(protocol.agents)).filter(([, entry]) => !entry?.type && !entry?.command)
  const retyping = [
    { path: ['protocol', 'type'], value: type },
    ...untyped.map(([id]) => ({ path: ['protocol', 'agents', id, 'type'], value: typeBefore })),
  ]
  return draft.with([
    ...(type === typeBefore ? [] : retyping),
    ...changesAt(['protocol', 'agent'], { ...Object.fromEntries(stale.map((key) => [key, undefined])), ...keys }),
  ])
}

async function answers(draft: ConfigDraft): Promise<boolean> {
  try {
    const config = await checkWith(draft)
    const agent = config.agents[config.defaultAgent] as AgentSettings
    for (const caution of cautionsAbout(agent)) log.warn(caution)
    const answer = await waitFor(`Asking ${agent.label} a test question`, () => tryAgent(config, agent.id, log.message))
    log.success(`It answers: ${answer}`)
    return true
  } catch (error) {
    showFailure(error)
    return false
  }
}
