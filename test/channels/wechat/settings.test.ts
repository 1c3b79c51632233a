import t from 'tap'
import { schema } from './harness.js'

t.test('a channel needs no key but its type', async (t) => {
  t.strictSame(schema.parse({ type: 'wechat' }), {
    type: 'wechat',
    apiBaseUrl: 'https://ilinkai.weixin.qq.com',
    cdnBaseUrl: 'https://novac2c.cdn.weixin.qq.com/c2c',
    longPollTimeoutMs: 25000,
    qrTtlMs: 300000,
    reconnectDelayMs: 5000,
  })
})

t.test('a value that cannot work is refused', async (t) => {
  const mistakes = { botAgent: '机器人/1', apiBaseUrl: 'relay.test', longPollTimeoutMs: 0 }
  for (const [key, value] of Object.entries(mistakes)) {
    t.same(schema.safeParse({ type: 'wechat', [key]: value }).error.issues[0].path, [key])
  }
})
