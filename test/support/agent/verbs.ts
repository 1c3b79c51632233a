// What a prompt can have the scripted agent do. Each verb takes the turn and the rest of its line.
import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { gate, journal } from './folder.js'
import { chunk, request, rpcError, update } from './wire.js'

/** The word, and what follows it. */
const firstWordOf = (args) => /^(\S*) ?(.*)$/s.exec(args).slice(1)

async function say(turn, text) {
  turn.signal.throwIfAborted()
  if (!update(turn.sessionId, chunk(text))) await once(process.stdout, 'drain')
}

async function paced(turn, args, piece) {
  const [count, gapMs = 0] = args.split(' ').map(Number)
  for (let i = 0; i < count; i++) {
    await say(turn, piece(i))
    // The next chunk notices a cancel. To listen for one would cost more than the chunk.
    if (gapMs) await sleep(gapMs)
  }
}

async function permit(turn, fields) {
  const { sessionId } = turn
  const toolCall = { toolCallId: randomUUID(), status: 'pending', ...fields }
  const options = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({ kind, optionId: kind, name: kind }))
  update(sessionId, { sessionUpdate: 'tool_call', ...toolCall })
  // Calls that are made at once are all announced before the first is asked about.
  await undefined
  const { result } = await request('session/request_permission', { sessionId, toolCall, options })
  const outcome = result.outcome.optionId ?? 'cancelled'
  journal({ event: 'permission', sessionId, title: fields.title, outcome })
  const status = outcome.startsWith('allow') ? 'completed' : 'failed'
  update(sessionId, { sessionUpdate: 'tool_call_update', toolCallId: toolCall.toolCallId, status })
  return outcome
}

const shellCall = (command) => ({ title: command, kind: 'execute', rawInput: { command } })

/** Calls a tool of the gateway's MCP server, as the session was told to reach it. */
async function callTool({ session, signal }, name, input) {
  const { url, headers = [], env = [], ...program } = session.opened.mcpServers.at(-1)
  const asObject = (pairs) => Object.fromEntries(pairs.map(({ name, value }) => [name, value]))
  const { Client } = await import('@modelcontextprotocol/sdk/client/index.js')
  const { StreamableHTTPClientTransport: Http } = await import('@modelcontextprotocol/sdk/client/streamableHttp.js')
  const { StdioClientTransport: Stdio } = await import('@modelcontextprotocol/sdk/client/stdio.js')
  const client = new Client({ name: 'scripted', version: '1' })
  await client.connect(
    url
      ? new Http(new URL(url), { requestInit: { headers: asObject(headers) } })
      : new Stdio({ ...program, env: asObject(env) }),
  )
  try {
    const { content, isError } = await client.callTool({ name, arguments: input }, undefined, { signal })
    return `${isError ? 'failed' : 'result'}: ${content[0].text}`
  } finally {
    await client.close()
  }
}

export const verbs = {
  /** `mcp TOOL JSON` */
  async mcp(turn, args) {
    const [name, json] = firstWordOf(args)
    await say(turn, await callTool(turn, name, JSON.parse(json)))
  },
  echo: say,
  /** `sleep MS WORDS` */
  async sleep(turn, args) {
    const [ms, words] = firstWordOf(args)
    await sleep(Number(ms), undefined, turn)
    await say(turn, words)
  },
  /** `stream COUNT [GAP_MS]`: "w0 ", "w1 " and so on. */
  stream: (turn, args) => paced(turn, args, (i) => `w${i} `),
  /** As `stream`, with the monotonic clock in microseconds for words. */
  clock: (turn, args) => paced(turn, args, () => `${process.hrtime.bigint() / 1000n} `),
  /** `bulk COUNT LENGTH`: that many chunks of that many characters. */
  bulk(turn, args) {
    const [count, length] = firstWordOf(args)
    return paced(turn, count, () => 'x'.repeat(Number(length)))
  },
  file: (turn, path) => say(turn, readFileSync(path, 'utf8')),
  /** `hold GATE`: says "before ", and "after" once the gate opens. */
  async hold(turn, name) {
    await say(turn, 'before ')
    await gate(name, turn.signal)
    await say(turn, 'after')
  },
  /** A JSON list of steps: a string is said, a number is a pause, and an object is an update, a gate or a verb. */
  async steps(turn, json) {
    for (const step of JSON.parse(json)) {
      if (typeof step === 'string') await say(turn, step)
      else if (typeof step === 'number') await sleep(step, undefined, turn)
      else if (step.gate) await gate(step.gate, turn.signal)
      else if (step.verb) await verbs[step.verb](turn, step.args)
      else update(turn.sessionId, step)
    }
  },
  /** `ask COMMAND [| COMMAND]`: asks to run each, all at once. */
  async ask(turn, commands) {
    const outcomes = await Promise.all(commands.split(' | ').map((command) => permit(turn, shellCall(command))))
    await say(turn, `outcome:${outcomes}`)
  },
  /** `permit JSON`: asks for a tool call with these fields. */
  permit: async (turn, json) => say(turn, `outcome:${await permit(turn, JSON.parse(json))}`),
  /** `request METHOD JSON`: answers with the client's response. */
  async request(turn, args) {
    const [method, json] = firstWordOf(args)
    const { result, error } = await request(method, { sessionId: turn.sessionId, ...JSON.parse(json) })
    await say(turn, JSON.stringify(error ? { error: error.message } : result))
  },
  whoami: (turn) => say(turn, `session:${turn.sessionId} turn:${turn.number}`),
  inspect: ({ sessionId, prompt, session: { opened, mode, llm, effort }, signal }) =>
    say(
      { sessionId, signal },
      JSON.stringify({ pid: process.pid, cwd: process.cwd(), env: process.env, opened, mode, llm, effort, prompt }),
    ),
  /** Starts a tool in a process group of its own, and names its pid. */
  tool: (turn) => say(turn, String(spawn('sleep', ['600'], { detached: true, stdio: 'ignore' }).pid)),
  /** `print JSON`: puts this string on standard output, outside the protocol. */
  print: (_turn, json) => process.stdout.write(JSON.parse(json)),
  complain: (_turn, text) => process.stderr.write(`${text}\n`),
  /** Speaks after the turn has ended, once the gate opens. */
  later(turn, name) {
    gate(name).then(() => update(turn.sessionId, chunk('unprompted words')))
    return say(turn, 'started')
  },
  /** `flood COUNT LENGTH`: that many tool calls, with that many characters of output each. */
  async flood(turn, args) {
    const [count, length] = args.split(' ').map(Number)
    for (let i = 0; i < count; i++) {
      const call = { sessionUpdate: 'tool_call', toolCallId: `t${i}`, title: 'cat', rawOutput: 'x'.repeat(length) }
      if (!update(turn.sessionId, call)) await once(process.stdout, 'drain')
      await say(turn, '')
    }
  },
  /** `ramble GATE COUNT LENGTH`: as `bulk`, after the turn has ended, once the gate opens. */
  ramble(turn, args) {
    const [name, size] = firstWordOf(args)
    gate(name).then(() => verbs.bulk(turn, size))
    return say(turn, 'started')
  },
  /** Goes on talking for a moment after it has confirmed a cancel. */
  async straggle(turn) {
    await say(turn, 'waiting')
    await once(turn.signal, 'abort')
    setTimeout(() => update(turn.sessionId, chunk('STRAGGLER')), 50)
    turn.signal.throwIfAborted()
  },
  /** `end JSON`: the response that ends the turn. */
  end(turn, json) {
    turn.response = JSON.parse(json)
  },
  /** `fail CODE MESSAGE` */
  fail(_turn, args) {
    const [code, message] = firstWordOf(args)
    throw rpcError(Number(code), message)
  },
  async crash(turn) {
    await say(turn, 'about to crash')
    process.stderr.write('out of luck\n', () => process.exit(3))
    await verbs.hang()
  },
  /** Ignores a cancel, too. */
  hang: () => new Promise(() => {}),
}
