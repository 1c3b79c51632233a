import t from 'tap'
import { Gateway } from '../../support/gateway.js'
import { sessionIn } from '../../support/prompts.js'

t.test('a change of mode that the agent never answers fails, and the chat goes on in its session', async (t) => {
  const gateway = await Gateway.start(t, (config, { home }) => {
    config.protocol.agent = home.agent('modes,hang-mode')
  })
  const chat = await gateway.socket('silent')
  const session = sessionIn(await chat.ask('whoami'))
  t.match(await chat.ask('/mode plan'), /did not answer within 30 s/)
  t.equal(sessionIn(await chat.ask('whoami')), session)
})
