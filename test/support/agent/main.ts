// A scripted ACP agent. The last line of a prompt that starts with a verb is run; see verbs.ts. Anything else is
// answered with "heard: " and the prompt.
import { randomUUID } from 'node:crypto'
import { isLoggedOut, journal, savedHistory, savedSessionIds, saveHistory } from './folder.js'
import { verbs } from './verbs.js'
import { chunk, rpcError, serve, update } from './wire.js'

/**
 * How it differs from the plain agent, as a list with commas.
 * It offers more: `modes`, `options`, `resume`, `close`, `audio`, `http-mcp`, `steer`. Or less: `no-list`, `no-load`.
 * `hang-load`: a load never returns. `ignore-eof`: only SIGKILL ends it. `banner`: it greets as pi does.
 * `hang-mode`: a change to the mode "plan" never returns. `merges`: each file and each line of a prompt gets its answer.
 */
const quirks = new Set(process.env.AGENT_QUIRKS?.split(','))
const BANNER = 'agent v1\n---\n'
const sessions = new Map()

const select = (id, category, currentValue, values) => ({
  type: 'select',
  id,
  name: category,
  category,
  currentValue,
  options: values.map((value) => ({ value, name: value.toUpperCase() })),
})

/** Only the large model thinks. */
const optionsOf = ({ llm = 'small', effort = 'low' }) => [
  select('llm', 'model', llm, ['small', 'large']),
  ...(llm === 'large' ? [select('effort', 'thought_level', effort, ['none', 'low', 'high'])] : []),
]

const VERB_LINE = new RegExp(`^(?:\\[\\d+\\] )?(${Object.keys(verbs).join('|')})(?: (.*))?$`, 'gm')

function ordersIn(text) {
  const orders = [...text.matchAll(VERB_LINE)]
  const hear = (words) => ['', 'echo', `heard: ${words}`]
  if (quirks.has('merges')) return [...(text.match(/^\[Attached: .*/gm) ?? []).map(hear), ...orders]
  return [orders.at(-1) ?? hear(text)]
}

function open(sessionId, opened, history) {
  sessions.set(sessionId, { opened, history, mode: 'auto' })
  update(sessionId, {
    sessionUpdate: 'available_commands_update',
    availableCommands: [{ name: 'review', description: 'Review the diff' }],
  })
  const availableModes = ['auto', 'default', 'plan'].map((id) => ({ id, name: id }))
  return {
    ...(quirks.has('modes') && { modes: { currentModeId: 'auto', availableModes } }),
    ...(quirks.has('options') && { configOptions: optionsOf({}) }),
  }
}

function reopen(method, params) {
  journal({ event: method, sessionId: params.sessionId })
  const history = savedHistory(params.sessionId)
  if (!history) throw rpcError(-32002, 'Session not found')
  return open(params.sessionId, params, history)
}

const offered = (names) => Object.fromEntries(names.filter(Boolean).map((name) => [name, {}]))

const methods = {
  initialize: () => ({
    protocolVersion: 1,
    _meta: { steering: { supported: quirks.has('steer') } },
    agentCapabilities: {
      loadSession: !quirks.has('no-load'),
      promptCapabilities: { image: true, audio: quirks.has('audio') },
      mcpCapabilities: { http: quirks.has('http-mcp') },
      sessionCapabilities: offered([
        !quirks.has('no-list') && 'list',
        quirks.has('resume') && 'resume',
        quirks.has('close') && 'close',
      ]),
    },
  }),
  'session/new'(params) {
    if (isLoggedOut()) throw rpcError(-32000, 'Authentication required')
    const sessionId = randomUUID()
    const _meta = quirks.has('banner') ? { piAcp: { startupInfo: BANNER } } : undefined
    return { sessionId, _meta, ...open(sessionId, params, []) }
  },
  async 'session/load'(params) {
    const response = reopen('load', params)
    if (quirks.has('hang-load')) await verbs.hang()
    for (const text of sessions.get(params.sessionId).history) {
      update(params.sessionId, chunk(text, 'user_message_chunk'))
      update(params.sessionId, chunk('REPLAYED'))
    }
    return response
  },
  'session/resume': (params) => reopen('resume', params),
  'session/close'({ sessionId }) {
    journal({ event: 'close', sessionId })
    sessions.delete(sessionId)
    return {}
  },
  'session/set_mode'({ sessionId, modeId }) {
    if (quirks.has('hang-mode') && modeId === 'plan') return verbs.hang()
    sessions.get(sessionId).mode = modeId
    return {}
  },
  'session/set_config_option'({ sessionId, configId, value }) {
    return { configOptions: optionsOf(Object.assign(sessions.get(sessionId), { [configId]: value })) }
  },
  '_session/steering'({ sessionId, prompt: [{ text }] }) {
    if (text.includes('declined')) return { outcome: 'promptRequired' }
    update(sessionId, chunk(`(${text}) `))
    return { outcome: 'injected' }
  },
  /** One a page. */
  'session/list'({ cwd, cursor = '0' }) {
    const ids = savedSessionIds()
    const next = Number(cursor) + 1
    return {
      sessions: ids.slice(next - 1, next).map((sessionId) => ({ sessionId, cwd })),
      nextCursor: next < ids.length ? String(next) : null,
    }
  },
  'session/cancel': ({ sessionId }) => sessions.get(sessionId)?.running?.abort(),
  async 'session/prompt'({ sessionId, prompt }) {
    const session = sessions.get(sessionId)
    if (!session) throw rpcError(-32002, 'Session not found')
    const text = prompt.map((block) => block.text ?? `<${block.type}>`).join('\n')
    journal({ event: 'start', sessionId, text: text.slice(0, 20_000), overlapped: Boolean(session.running) })
    session.running = new AbortController()
    const turn = {
      sessionId,
      session,
      prompt,
      signal: session.running.signal,
      number: session.history.push(text.slice(0, 100)),
    }
    saveHistory(sessionId, session.history)
    if (quirks.has('banner') && turn.number === 1) update(sessionId, chunk(BANNER))
    try {
      for (const [, verb, args = ''] of ordersIn(text)) await verbs[verb](turn, args)
      return turn.response ?? { stopReason: 'end_turn' }
    } catch (error) {
      if (turn.signal.aborted) return { stopReason: 'cancelled' }
      throw error
    } finally {
      session.running = undefined
      journal({ event: 'end', sessionId, cancelled: turn.signal.aborted })
    }
  },
}

function leave() {
  if (!quirks.has('ignore-eof')) process.exit(0)
  setInterval(() => {}, 1000)
}

journal({ event: 'spawn' })
if (quirks.has('ignore-eof')) process.on('SIGTERM', () => {})
serve(methods, leave)
