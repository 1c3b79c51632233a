// Where real agents say the same thing in different ways.
import t from 'tap'
import { Meter } from '../../../src/protocols/acp/meter.js'
import { Gateway } from '../../support/gateway.js'
import { costSoFar, permit, steps } from '../../support/prompts.js'

/** Runs the scripted agent under the name of a real one. */
const posingAs = (t, program, quirks) =>
  Gateway.start(t, (config, { home }) => {
    config.protocol.agent = { ...home.agent(quirks), command: home.program(program), args: [] }
  })

async function usageOf(gateway, prompts) {
  const turns = () => gateway.logs.filter(({ msg }) => msg === 'turn')
  for (const prompt of prompts) await gateway.http.ask('usage', prompt)
  await gateway.logged(() => turns().length === prompts.length)
  return { tokens: turns().map(({ tokens }) => tokens), costs: turns().map(({ costUsd }) => costUsd) }
}

const ending = (fields) => `end ${JSON.stringify({ stopReason: 'end_turn', ...fields })}`
const using = (totalTokens) => ending({ usage: { totalTokens } })

t.test("a title is shown as the command only for gemini's shell calls", async (t) => {
  const content = [{ type: 'content', content: { type: 'text', text: '[in /tmp]' } }]
  const detailOf = async (gateway, kind) => {
    const chat = await gateway.socket(kind)
    chat.send(permit({ title: 'touch x', kind, content }))
    return (await chat.question()).text
  }
  const gemini = await posingAs(t, 'gemini')
  t.match(await detailOf(gemini, 'execute'), '```sh\ntouch x\n```')
  t.notMatch(await detailOf(gemini, 'fetch'), '```sh')
  t.notMatch(await detailOf(await posingAs(t, 'copilot'), 'execute'), '```sh')
})

t.test("a turn's tokens are found wherever the agent puts them, and its cost is its own", async (t) => {
  const call = (totalTokens) => ({
    sessionUpdate: 'agent_message_chunk',
    content: { type: 'text', text: '' },
    _meta: { usage: { totalTokens } },
  })
  const { tokens, costs } = await usageOf(await Gateway.start(t), [
    using(10),
    ending({ _meta: { quota: { token_count: { input_tokens: 15, output_tokens: 5 } } } }),
    steps('a', call(10), 'b', call(20), costSoFar(0.25)),
    steps('c', costSoFar(1)),
  ])
  t.same(tokens, [10, 20, 30, undefined])
  t.same(costs, [undefined, undefined, 0.25, 0.75])
})

t.test('what a turn has cost counts also if it fails', async (t) => {
  const { costs } = await usageOf(await Gateway.start(t), [
    steps('a', costSoFar(0.25), { verb: 'fail', args: '-32603 overloaded' }),
    steps('b', costSoFar(1)),
  ])
  t.same(costs, [0.25, 0.75])
})

t.test('what is spent between turns counts in the next, and what a loaded session had spent does not', async (t) => {
  const meter = new Meter(undefined)
  const spend = (usd, totalTokens) => {
    meter.onUpdate(costSoFar(usd))
    meter.onUpdate({ sessionUpdate: 'agent_message_chunk', _meta: { usage: { totalTokens } } })
  }
  const turn = (...spent) => {
    meter.startTurn()
    spend(...spent)
    return meter.endTurn(null)
  }
  spend(5, 500)
  t.same(turn(6, 10), { tokens: 10, costUsd: 1 })
  spend(8, 20)
  t.same(turn(9, 10), { tokens: 30, costUsd: 3 })
})

t.test("copilot's running total is not counted again in each turn", async (t) => {
  const { tokens } = await usageOf(await posingAs(t, 'copilot'), [using(10), using(30), 'echo uncounted', using(35)])
  t.same(tokens, [10, 20, undefined, 5])
})

t.test("pi's start banner is no part of the first answer", async (t) => {
  const gateway = await posingAs(t, 'pi-acp', 'banner')
  t.equal(await gateway.http.ask('banner', 'echo hello'), 'hello')
  t.equal(await gateway.http.ask('banner', steps('agent v1\n---\n')), 'agent v1\n---\n', 'the model may say the same')
})
