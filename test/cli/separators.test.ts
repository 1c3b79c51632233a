import t from 'tap'
import { Gateway } from '../support/gateway.js'

const TEXT = 'one\u2028two\u2029three'

t.test("Unicode's line separators end no line of the control socket or the log", async (t) => {
  const gateway = await Gateway.start(t)
  const socket = await gateway.socket(TEXT)
  await socket.ask('echo hello')
  const turn = await gateway.logged(({ msg }) => msg === 'turn')
  t.equal(turn.chat, `ws:${TEXT}`)
  t.match(await gateway.cli('send', `ws:${TEXT}`, TEXT), { status: 0 })
  t.ok(await socket.frame(({ text }) => text === TEXT))
})
