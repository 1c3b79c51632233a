import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { Model } from '../../fakes/model.js'
import { filePart, PNG } from '../../support/samples.js'
import { formatsAt, KEY, startFaults, startLlm } from './harness.js'

const THINKING = {
  chat: { reasoning_effort: 'low' },
  responses: { reasoning: { effort: 'low' } },
  anthropic: { thinking: { budget_tokens: 2048 } },
  gemini: { generationConfig: { thinkingConfig: { thinkingLevel: 'low' } } },
}

for (const format of Object.keys(THINKING)) {
  t.test(`${format}: tools, pictures, options and limits`, async (t) => {
    const model = await Model.start(t)
    const gateway = await startLlm(t, { ...formatsAt(model.url)[format], maxIterations: 3 })
    const chat = await gateway.socket('one')

    t.match(await chat.ask('[[shell echo héllo]]'), 'result: ')
    t.match(model.requests.at(-1), { format, key: KEY, model: 'mock-1', results: [/héllo/] })
    t.match(await gateway.logged(({ msg }) => msg === 'turn'), { outcome: 'completed', tokens: 2400 })

    t.match(await chat.ask('[[loop bash {"command":"echo x >> steps"}]]'), 'stopped at its limit')
    t.match((await chat.notice(/maxIterations/)).text, '3 steps')
    t.equal(readFileSync(join(gateway.home.workspace, 'steps'), 'utf8'), 'x\nx\nx\n')

    const refused = await chat.ask('[[status 401]]')
    t.match(refused, /answered 401: check the agent's apiKey/)
    t.notMatch(refused + gateway.lines.join(), KEY)
    t.equal(await chat.ask('[[flaky 429 after the wait]]'), 'after the wait')

    await chat.ask('/model gpt-5')
    await chat.ask('/think low')
    t.equal(await chat.ask('still there?'), 'ok')
    t.match(model.requests.at(-1), { model: 'gpt-5', body: THINKING[format] })

    const parts = [filePart('dot.png', 'image/png', PNG), { type: 'text', text: 'what is this?' }]
    await (await gateway.http.post({ id: 'picture', messages: [{ id: 'm1', role: 'user', parts }] })).answer()
    t.match(model.requests.at(-1).messages.at(-1), { images: [PNG.toString('base64')], text: /Attached: \/.*dot\.png/ })
  })

  t.test(`${format}: a stream that stops early is a failure, and the conversation goes on`, async (t) => {
    const { url, faults } = await startFaults(t, await Model.start(t))
    const chat = await (await startLlm(t, formatsAt(url)[format])).socket('cut')
    const half = (stream) => stream.slice(0, stream.indexOf('\n\n', stream.indexOf('w1 ')) + 2)
    faults.push(
      async (response, pass) => response.end(half(await pass())),
      async (response, pass) => response.write(half(await pass()), () => response.socket.end()),
    )
    t.match(await chat.ask('[[slow 5 0]]'), /The answer from .* broke off/, 'closed politely')
    t.match(await chat.ask('[[slow 5 0]]'), /The answer from .* broke off/, 'dropped')
    t.equal(await chat.ask('[[echo fine]]'), 'fine')
  })
}

t.test('silence and rate limits end in a clear line', async (t) => {
  const model = await Model.start(t)
  const { url, faults } = await startFaults(t, model)
  const chat = await (await startLlm(t, { baseUrl: `${url}/own/chat/completions`, timeout: 3000 })).socket('slow')
  const limited = (seconds) => (response) =>
    response.writeHead(429, { 'retry-after': seconds }).end(`{"error":{"message":"slow down, ${KEY}"}}`)

  faults.push(() => {})
  t.match(await chat.ask('hello'), 'The model sent nothing for 3 s')
  faults.push(limited(0), limited(0), limited(0))
  t.match(await chat.ask('hello'), /answered 429: a rate limit .*slow down, \[secret\]/)
  faults.push(limited(3600))
  t.match(await chat.ask('hello'), 'It asks to wait 3600 s')

  faults.push(limited(200))
  const waiting = chat.send('hello')
  await chat.notice(/Trying again in 200 s/)
  chat.send('/cancel')
  t.match((await chat.end(waiting)).text, 'cancelled')
  t.equal(await chat.ask('[[echo fine]]'), 'fine')
  t.same(
    model.requests.map(({ path }) => path),
    ['/own/chat/completions'],
  )
})

t.test('a compatible server needs no key, and its reasoning is shown', async (t) => {
  const { url, faults } = await startFaults(t, await Model.start(t))
  const chat = await (await startLlm(t, { baseUrl: url, apiKey: undefined, showThoughts: true })).socket('thinks')
  faults.push(async (response, pass) =>
    response.end(`data: {"choices":[{"delta":{"reasoning_content":"hmm"}}]}\n\n${await pass()}`),
  )
  t.match(await chat.ask('[[echo sure]]'), 'sure')
  t.match(chat.all('reasoning-delta'), [{ delta: 'hmm' }])
})
