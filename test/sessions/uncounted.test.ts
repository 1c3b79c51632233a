import t from 'tap'
import { Model } from '../fakes/model.js'
import { startLlm } from '../protocols/llm/harness.js'
import { Gateway } from '../support/gateway.js'
import { Home } from '../support/home.js'
import { costSoFar, steps } from '../support/prompts.js'

const COST = costSoFar(0.25)
const TOKENS = { verb: 'end', args: '{"stopReason":"end_turn","usage":{"totalTokens":600}}' }
const budget = { dailyTokens: 10_000, dailyUsd: 5 }

const startWith = (t, budget) => Gateway.start(t, (config) => Object.assign(config, { budget }))

/** The keys that the log warns of, once it is complete. */
async function keysWarnedOf(gateway) {
  await gateway.kill()
  return gateway.logs.flatMap(({ msg }) => /budget\.(\w+) does not limit/.exec(msg)?.[1] ?? [])
}

t.test('a budget stops the start if chats begin with an agent that is known to report nothing', async (t) => {
  const home = new Home(t)
  const check = (config) => home.cli(['config', '-c', home.write('config.json', config)])
  const own = { agent: home.agent() }
  const channel = { type: 'http', agent: 'pi' }
  t.match(
    (await check({ protocol: { agent: { preset: 'pi' } }, budget: { dailyUsd: 0 } })).stderr,
    /budget\.dailyUsd: pi reports neither tokens nor cost/,
  )
  t.match((await check({ protocol: own, channels: [channel], budget })).stderr, /budget\.dailyTokens: pi reports/)
  t.match((await check({ protocol: { agent: { command: 'pi-acp' } }, budget })).stderr, 'reports neither')
  t.equal((await check({ protocol: own, channels: [channel] })).stderr, '')
  t.equal((await check({ protocol: own, budget })).stderr, '')
})

t.test('the log says once that an agent reports nothing', async (t) => {
  const gateway = await startWith(t, budget)
  for (const chat of ['a', 'a', 'b']) await gateway.http.ask(chat, 'echo free')
  t.same(await keysWarnedOf(gateway), ['dailyTokens', 'dailyUsd'])
})

t.test('tokens without a cost escape only the budget in dollars', async (t) => {
  const gateway = await startWith(t, budget)
  await gateway.http.ask('a', steps('counted', TOKENS))
  t.same(await keysWarnedOf(gateway), ['dailyUsd'])
})

t.test('a failed turn, a command of the agent and a lapse of one that does report are no cause', async (t) => {
  const gateway = await startWith(t, budget)
  const chat = await gateway.socket('a')
  for (const prompt of ['fail -32603 out of order', '/review', steps('counted', COST, TOKENS), 'echo free'])
    await chat.ask(prompt)
  t.same(await keysWarnedOf(gateway), [])
})

t.test('nor is an agent without a budget, or a model whose price is 0', async (t) => {
  const { url: baseUrl } = await Model.start(t)
  const prices = { 'mock-1': { input: 0, output: 0 } }
  const free = await startLlm(t, { baseUrl, prices }, (config) => Object.assign(config, { budget }))
  for (const gateway of [free, await startWith(t, {})]) {
    await gateway.http.ask('a', 'echo free')
    t.same(await keysWarnedOf(gateway), [])
  }
})
