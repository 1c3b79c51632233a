import t from 'tap'
import { Gateway } from '../support/gateway.js'
import { threeParties } from './three-parties.js'

t.test('an editor, a WebSocket and a phone share one conversation, through kill -9', async (t) => {
  const { home } = await threeParties(t, {
    start: (edit) => Gateway.start(t, edit),
    echo: (word) => `sleep 20 ${word}`,
    risky: (command) => `ask ${command}`,
  })
  const starts = home.journal('start')
  t.equal(starts.length, 8, 'each prompt ran once')
  t.notOk(starts.some(({ overlapped }) => overlapped))
  t.equal(new Set(starts.map(({ sessionId }) => sessionId)).size, 1)
})
