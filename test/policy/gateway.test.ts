import t from 'tap'
import { Gateway } from '../support/gateway.js'
import { allow, deny } from './judge.js'

const gateway = await Gateway.start(t, (config) => {
  config.policy = {
    rules: [allow('ls*'), deny('shred'), { ...allow('pwd'), sender: 'http' }],
    shellConfirmList: ['curl'],
  }
})
const optionsOf = ({ question }) => question.options.map(({ id }) => id)

t.test('rules decide, and the log says why without the command', async (t) => {
  const chat = await gateway.socket('rules')
  t.equal(await chat.ask('ask ls private-name'), 'outcome:allow_once')
  t.equal(await chat.ask('ask sudo /bin/shred private-name'), 'outcome:reject_once')
  t.equal(await chat.ask(`ask ls ${gateway.configPath}`), 'outcome:reject_once')
  t.match(await gateway.logged(({ reason }) => reason === 'policy.rules[1]'), { decision: 'deny', sender: 'ws' })
  t.notMatch(gateway.lines.join('\n'), 'private-name')
})

t.test("what comes with an allowed program asks, and so does another sender's command", async (t) => {
  t.equal(await gateway.http.ask('own', 'ask pwd'), 'outcome:allow_once')
  const chat = await gateway.socket('compound')
  for (const [index, command] of ['ls && rm x', 'ls $(rm x)', 'ls > x', 'pwd'].entries()) {
    const id = chat.send(`ask ${command}`)
    t.same(optionsOf(await chat.question(index + 1)), ['once', 'always', 'deny'])
    await chat.ask('/deny')
    t.equal((await chat.end(id)).text, 'outcome:reject_once')
  }
})

t.test('"always" is not offered for the confirm list, or for a call with only a title', async (t) => {
  const chat = await gateway.socket('no-always')
  for (const [index, prompt] of [
    'ask curl x',
    'permit {"title":"ls","kind":"execute"}',
    'permit {"title":"Go"}',
  ].entries()) {
    const id = chat.send(prompt)
    t.same(optionsOf(await chat.question(index + 1)), ['once', 'deny'])
    await chat.ask('1')
    t.equal((await chat.end(id)).text, 'outcome:allow_once')
  }
})

t.test('a misspelt kind stops the start', async (t) => {
  const other = Gateway.create(t, (config) => {
    config.policy = { rules: [{ action: 'deny', kind: 'exec' }] }
  })
  await t.rejects(other.start(), /kind.*must match one of read/)
})
