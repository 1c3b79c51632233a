import t from 'tap'
import { Model } from '../../fakes/model.js'
import { Home } from '../../support/home.js'
import { formatsAt, startFaults, startLlm } from './harness.js'

const model = await Model.start(t)
const baseUrl = model.url
// Each answer of the mock counts 1000 tokens in and 200 out.
const prices = { 'mock-1': { input: 100, output: 500 }, dear: { input: '1000', output: 5000 } }

const startWithBudget = (t, budget, keys) =>
  startLlm(t, { baseUrl, prices, ...keys }, (config) => Object.assign(config, { budget }))
const firstTurn = (gateway) => gateway.logged(({ msg, tokens }) => msg === 'turn' && tokens)

t.test('every request costs the price of its model, until the budget is spent', async (t) => {
  const gateway = await startWithBudget(t, { dailyUsd: 2 })
  const chat = await gateway.socket('pays')
  await chat.ask('[[shell true]]')
  t.match(await firstTurn(gateway), { tokens: 2400, costUsd: 0.4 })
  t.match(await chat.ask('/model unpriced'), /1\. mock-1 ✓\n2\. dear/)
  await chat.ask('/model dear')
  t.equal(await chat.ask('one more'), 'ok')
  t.match(await chat.ask('/usage'), '$2.40')
  t.match(await chat.ask('too many'), 'Your daily budget is spent')
})

t.test('a model that was chosen before there were prices is not kept', async (t) => {
  const gateway = await startLlm(t, { baseUrl })
  await (await gateway.socket('early')).ask('/model unpriced')
  gateway.config.protocol.agent.prices = prices
  gateway.saveConfig()
  await gateway.crashAndRestart()
  await (await gateway.socket('early')).ask('hello')
  t.equal(model.requests.at(-1).model, 'mock-1')
})

t.test('cached input has its own prices', async (t) => {
  const { url, faults } = await startFaults(t, model)
  const cached = '"input_tokens":1000,"cache_read_input_tokens":10000,"cache_creation_input_tokens":2000'
  faults.push(async (response, pass) => response.end((await pass()).replace('"input_tokens":1000', cached)))
  const price = { input: 100, output: 500, cacheRead: 10, cacheWrite: 125 }
  const gateway = await startLlm(t, { ...formatsAt(url).anthropic, prices: { 'mock-1': price } })
  await (await gateway.socket('cached')).ask('hello')
  t.match(await firstTurn(gateway), { tokens: 13_200, costUsd: 0.55 })
})

for (const budget of [{ dailyTokens: 100 }, { dailyUsd: 0.01 }]) {
  t.test(`an answer that is cancelled before its end counts against ${Object.keys(budget)}`, async (t) => {
    const chat = await (await startWithBudget(t, budget)).socket('cancels')
    const id = chat.send(`${'word '.repeat(100)}[[slow 9000 50]]`)
    await chat.delta('w1')
    chat.send('/cancel')
    await chat.end(id)
    t.match(await chat.ask('more'), 'Your daily budget is spent')
  })
}

t.test('a summary that breaks off counts too', async (t) => {
  const { url, faults } = await startFaults(t, model)
  const chat = await (await startWithBudget(t, { dailyTokens: 1201 }, { baseUrl: url })).socket('cut')
  await chat.ask('hello')
  faults.push(async (response, pass) => response.end(`${(await pass()).split('\n\n').slice(0, 2).join('\n\n')}\n\n`))
  t.match(await chat.ask('/compact'), 'broke off')
  t.match(await chat.ask('more'), 'Your daily budget is spent')
})

t.test('a budget in dollars that could not hold stops the start', async (t) => {
  const home = new Home(t)
  const problem = async (protocol, budget) =>
    (await home.cli(['start', '-c', home.write('config.json', { protocol, budget })])).stderr
  const local = { type: 'llm', baseUrl, model: 'mock-2' }
  t.match(
    await problem({ agent: home.agent(), agents: { local } }, { dailyUsd: 1 }),
    /protocol\.agents\.local\.prices: budget\.dailyUsd cannot limit.*\{"mock-2": \{"input"/,
  )
  t.match(
    await problem({ type: 'llm', agent: { baseUrl, model: 'mock-2', prices } }),
    /protocol\.agent\.prices: the agent's model is not among them/,
  )
})
