import { once } from 'node:events'
import { connect } from 'node:net'
import t from 'tap'
import { Gateway, TOKEN } from '../../support/gateway.js'
import { HttpClient } from '../../support/http-client.js'
import { SocketClient } from '../../support/socket-client.js'

const gateway = await Gateway.start(t, (config) => {
  const allowed = { allowedHosts: ['Gateway.test'], allowedOrigins: ['https://app.test/'] }
  config.channels.push(
    { type: 'http', id: 'open-http', ...allowed },
    { type: 'websocket', id: 'open-ws', token: ' ', ...allowed },
    { type: 'http', id: 'generated', autoGenerateToken: true },
  )
})

/** The status of a post, and of an upgrade, with these headers. */
async function statuses([http, ws], headers, query = '') {
  const posted = await new HttpClient(gateway.link(http)).request(
    'POST',
    `/chat${query}`,
    { id: 'a', message: '/queue' },
    headers,
  )
  const upgraded = await SocketClient.open({ url: gateway.link(ws).url + query }, undefined, headers).then(
    (client) => client.close().then(() => 200),
    ({ message }) => Number(message.slice(-3)),
  )
  return [posted.status, upgraded]
}

t.test('with a token, any origin that has it gets in', async (t) => {
  const channels = ['http', 'ws']
  t.same(await statuses(channels, {}), [401, 401])
  t.same(await statuses(channels, { authorization: `Bearer ${TOKEN}x` }), [401, 401])
  t.same(
    await statuses(channels, { authorization: `bEaReR ${TOKEN}`, origin: 'https://any.test', host: 'any.test' }),
    [200, 200],
  )
  t.same(await statuses(channels, { authorization: 'Bearer wrong' }, `?token=${TOKEN}`), [200, 200])
  t.match(await gateway.http.request('GET', '/nowhere', undefined, {}), {
    status: 401,
    json: { error: 'Unauthorized' },
  })
  t.match(await gateway.http.request('GET', '/healthz', undefined, {}), { status: 200 })
  t.match(await gateway.http.request('OPTIONS', '/chat', undefined, {}), {
    status: 204,
    headers: { 'access-control-allow-origin': '*' },
  })
})

t.test("without one, only this machine's programs and pages do", async (t) => {
  const expectations = [
    [{}, 200],
    [{ origin: 'http://localhost:5173' }, 200],
    [{ origin: 'http://[::1]:3000', host: '[::1]:1' }, 200],
    [{ origin: 'https://app.test' }, 200],
    [{ origin: 'https://gateway.test', host: 'gateway.test' }, 200],
    [{ origin: 'https://foreign.test' }, 403],
    [{ origin: 'http://localhost.foreign.test' }, 403],
    [{ origin: 'http://127.0.0.1.foreign.test' }, 403],
    [{ origin: 'null' }, 403],
    [{ 'sec-fetch-site': 'cross-site' }, 403],
    [{ host: 'rebound.test', origin: 'http://rebound.test' }, 403],
    [{ host: 'a b[' }, 400],
    [{ host: 'localhost@foreign.test' }, 400],
  ]
  for (const [headers, status] of expectations) {
    t.same(await statuses(['open-http', 'open-ws'], headers), [status, status], JSON.stringify(headers))
  }
})

t.test('what is not HTTP gets a 400, and costs no one anything', async (t) => {
  for (const channel of ['http', 'ws']) {
    for (const bytes of [
      '\x00\x01garbage\r\n\r\n',
      'GET /%zz HTTP/1.1\r\nHost: localhost\r\n\r\n',
      'GET /ws HTTP/1.0\r\n\r\n',
    ]) {
      const socket = connect(new URL(gateway.link(channel).url).port, '127.0.0.1').setEncoding('utf8')
      socket.write(bytes)
      t.match((await once(socket, 'data'))[0], /^HTTP\/1.1 400/)
      socket.destroy()
    }
    t.equal((await gateway.actor(`channel/${channel}`)).restarts, 0)
  }
})

t.test('a generated token is required, kept, shown by link and never logged', async (t) => {
  const { token } = gateway.link('generated')
  t.equal((await new HttpClient({ url: gateway.link('generated').url }).request('GET', '/sse/x')).status, 401)
  await gateway.crashAndRestart()
  t.equal((await new HttpClient({ url: gateway.link('generated').url, token }).request('GET', '/sse/x')).status, 204)
  t.match((await gateway.cli('link')).stdout, token)
  t.notMatch(gateway.lines.join() + (await gateway.cli('status', '--json')).stdout, token)
})

t.test('a port that is open to other machines gets a token, unless a proxy guards it', async (t) => {
  const other = await Gateway.start(t, (config) => {
    config.channels = [
      { type: 'websocket', id: 'exposed', host: '0.0.0.0' },
      { type: 'websocket', id: 'proxied', host: '0.0.0.0', auth: 'none' },
    ]
  })
  await t.rejects(SocketClient.open({ url: other.link('exposed').url }), /401/)
  t.equal(await (await other.socket('a', 'exposed')).ask('echo in'), 'in')
  t.equal(other.link('proxied').token, undefined)
})
