import { PassThrough } from 'node:stream'
import fc from 'fast-check'
import t from 'tap'
import { MAX_LINE_LENGTH, Wire } from '../../src/protocols/acp/wire.js'
import { Gateway } from '../support/gateway.js'
import { steps } from '../support/prompts.js'
import { anyText, DEEP, errorsOf, jsonLike, seeded } from './support.js'

const rpc = (fields) => ({ jsonrpc: '2.0', ...fields })
const update = (sessionId, body) => rpc({ method: 'session/update', params: { sessionId, update: body } })
const chunk = (text, sessionUpdate = 'agent_message_chunk') => ({ sessionUpdate, content: { type: 'text', text } })

/** All that a wire makes of these reads, in order, with the text that lies together joined. */
async function readAll(reads) {
  const stdout = new PassThrough()
  const heard = []
  const onText = (_sessionId, { text }) => heard.push(typeof heard.at(-1) === 'string' ? heard.pop() + text : text)
  const wire = new Wire({ stdin: new PassThrough(), stdout }, { onText, onJunk() {} })
  for (const read of reads) stdout.write(read)
  stdout.end()
  try {
    for await (const message of wire.readable) heard.push(message)
  } catch (end) {
    return { heard, end }
  }
}

t.test('wherever the bytes are cut, and whatever is printed between, messages and text keep their order', async (t) => {
  const junk = anyText.map((text) => ({ line: `log: ${text.replaceAll('\n', '')}` }))
  const words = anyText.map((text) => ({ line: JSON.stringify(update('s', chunk(text))), heard: text }))
  const response = fc.tuple(fc.nat(), fc.constantFrom('', '\x1b[0m')).map(([id, before]) => {
    return { line: before + JSON.stringify(rpc({ id, result: {} })), heard: rpc({ id, result: {} }) }
  })
  const property = fc.asyncProperty(
    fc.array(fc.oneof(junk, words, response)),
    fc.constantFrom('\n', '\r\n'),
    fc.integer({ min: 1, max: 300 }),
    async (entries, newline, size) => {
      const bytes = Buffer.from(entries.map(({ line }) => line).join(newline))
      const reads = Array.from({ length: bytes.length / size + 1 }, (_, n) => bytes.subarray(n * size, (n + 1) * size))
      const flat = (list) => list.map((heard = '') => (heard.id === undefined ? heard : `<${heard.id}>`)).join('')
      return flat((await readAll(reads)).heard) === flat(entries.map(({ heard }) => heard))
    },
  )
  await t.resolves(fc.assert(property, seeded(300)))
})

t.test('a line without end is refused at the limit', async (t) => {
  const mebibyte = Buffer.alloc(2 ** 20, 'x')
  const { end } = await readAll(Array(MAX_LINE_LENGTH / mebibyte.length + 1).fill(mebibyte))
  t.match(end, { code: 'AGENT_LINE_TOO_LONG' })
})

t.test('through the gateway', async (t) => {
  const gateway = await Gateway.start(t)
  const chat = await gateway.socket('lines')
  const [, session] = (await chat.ask('whoami')).match(/session:(\S+)/)
  const printing = (line) => {
    const prompt = steps({ verb: 'print', args: JSON.stringify(`${line}\n`) }, 'survived')
    return prompt.replace(/[\u2028\u2029]/g, '')
  }
  const goesOnAfter = async (line) => (await chat.ask(printing(line))).includes('survived')
  const diff = { type: 'diff', path: 'a', oldText: 'a', newText: 'b' }
  const tool = { toolCallId: 't', title: 'x', kind: 'edit', status: 'completed', locations: [{ path: 'a' }] }
  const content = (block) => ({ sessionUpdate: 'agent_message_chunk', content: block })
  const updates = [
    { ...chunk('words'), _meta: { usage: { inputTokens: 1 } } },
    chunk('hm', 'agent_thought_chunk'),
    content({ type: 'image', mimeType: 'image/png', data: 'AAAA' }),
    content({ type: 'resource', resource: { uri: 'a.txt', text: 'a' } }),
    { sessionUpdate: 'tool_call', ...tool, rawInput: { command: 'ls' }, content: [diff] },
    {
      sessionUpdate: 'tool_call_update',
      ...tool,
      rawOutput: {},
      content: [{ type: 'content', content: chunk('a').content }],
    },
    { sessionUpdate: 'plan', entries: [{ content: 'do', priority: 'low', status: 'pending' }] },
    { sessionUpdate: 'usage_update', used: 1, size: 2, cost: { amount: 1, currency: 'USD' } },
    { sessionUpdate: 'available_commands_update', availableCommands: [{ name: 'a', description: 'b' }] },
  ]

  await t.test('no line costs the turn in which it comes', async (t) => {
    const lines = jsonLike(...updates.map((body) => update(session, body)), rpc({ id: 'unknown', result: {} }))
    await t.resolves(fc.assert(fc.asyncProperty(lines, goesOnAfter), { ...seeded(150), endOnFailure: true }))
    for (const line of ['5', '"text"', 'true', '[]', '[1]', '{}']) t.ok(await goesOnAfter(line), line)
  })

  await t.test('nor does one that is nested without end', async (t) => {
    const line = JSON.stringify(update(session, { sessionUpdate: 'tool_call', ...tool, rawInput: 'DEEP' }))
    t.ok(await goesOnAfter(line.replace('"DEEP"', DEEP)))
  })

  t.same(errorsOf(gateway), [])
})
