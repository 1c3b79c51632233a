// Prompts for the scripted agent, and readers of its answers. agent/verbs.ts says what each verb does.
import { pathToFileURL } from 'node:url'

/** Has it take these steps. */
export const steps = (...list) => `steps ${JSON.stringify(list)}`

/** The chunks that `stream` says. */
export const streamedWords = (count) => Array.from({ length: count }, (_, n) => `w${n} `)

/** Has it ask for permission for a tool call with these fields. */
export const permit = (call) => `permit ${JSON.stringify({ title: 'a tool', ...call })}`
export const permitRead = (path) => permit({ kind: 'read', locations: [{ path }] })

/** Has it call one of the gateway's own tools. */
export const mcp = (tool, input) => `mcp ${tool} ${JSON.stringify(input)}`

/** Has it send this request to the gateway, and answer with the response. */
export const request = (method, params) => `request ${method} ${JSON.stringify(params)}`

/** Has it ask the user for these fields, each with its JSON schema. */
export const form = (message, properties) =>
  request('elicitation/create', { mode: 'form', message, requestedSchema: { type: 'object', properties } })

/** A step that links to a file. */
export const linkTo = (path) => ({
  sessionUpdate: 'agent_message_chunk',
  content: { type: 'resource_link', name: 'it', uri: pathToFileURL(path).href },
})

/** A step that reports what the session has cost so far. */
export const costSoFar = (amount) => ({
  sessionUpdate: 'usage_update',
  used: 5,
  size: 9,
  cost: { amount, currency: 'USD' },
})

/** The process, session and prompt that the agent has for this chat. It costs a turn. */
export const inspect = async (chat) => JSON.parse(await chat.ask('inspect'))

/** The session that an answer to `whoami` names. */
export const sessionIn = (answer) => /session:(\S+)/.exec(answer)[1]
