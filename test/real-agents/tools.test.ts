// A real agent with pictures, options and the gateway's own tools. run.ts starts this, offline.
import t from 'tap'
import { Model } from '../fakes/model.js'
import { filePart, PNG } from '../support/samples.js'
import { requestFor, startGateway } from './gateway.js'

/** What each can be seen to do with the mock model, which few of them take for one that sees or thinks. */
const CAN = {
  claude: { sees: true, thinks: true, sends: 'mcp__tia-gateway__send_file', asks: true },
  gemini: { sees: true, sends: 'mcp_tia-gateway_send_file' },
  copilot: { sees: true, sends: 'tia-gateway-send_file' },
  opencode: { sends: 'tia-gateway_send_file' },
  codex: { sees: true },
  pi: { sees: true },
}

const name = process.env.AGENT
const can = CAN[name] ?? {}
const model = await Model.start(t)
const gateway = await startGateway(t, name, model)
const unless = (able) => ({ skip: !able && `${name} does not do this with the mock model` })

t.test(`${name} sees a picture`, unless(can.sees), async (t) => {
  const parts = [{ type: 'text', text: '[[echo Seen.]]' }, filePart('bug.png', 'image/png', PNG)]
  t.equal(await gateway.http.ask('picture', { parts }), 'Seen.')
  t.same(
    (await requestFor(model, '[[echo Seen.]]')).messages.flatMap(({ images }) => images),
    [PNG.toString('base64')],
  )
})

t.test(`${name} changes its thinking level`, unless(can.thinks), async (t) => {
  for (const level of ['low', 'high']) {
    t.match(await gateway.http.ask('think', `/think ${level}`), new RegExp(`: ${level}$`))
    await gateway.http.ask('think', `[[echo ${level}]]`)
    t.equal((await requestFor(model, `[[echo ${level}]]`)).body.output_config.effort, level)
  }
})

t.test(`${name} sends a file through the MCP tool, unasked`, unless(can.sends), async (t) => {
  const chat = await gateway.socket('file')
  gateway.home.write('workspace/chart.png', PNG)
  const answer = chat.ask(`[[tool ${can.sends} {"path":"chart.png"}]]`)
  const shown = await chat.frame(({ type }) => type === 'message' || type === 'error')
  t.match(shown, { files: [{ name: 'chart.png', url: PNG.toString('base64') }] })
  t.match(await answer, /on its way/)
})

t.test(`${name}'s own question reaches the chat`, unless(can.asks), async (t) => {
  const chat = await gateway.socket('question')
  const options = ['Red', 'Green'].map((label) => ({ label, description: 'a colour' }))
  const questions = [{ question: 'Which colour?', header: 'Colour', multiSelect: false, options }]
  const answer = chat.ask(`[[tool AskUserQuestion ${JSON.stringify({ questions })}]]`)
  t.match((await chat.question()).text, /^Which colour\?.*2\. Green/s)
  chat.send('2')
  t.match(await answer, /"Green"/)
})
