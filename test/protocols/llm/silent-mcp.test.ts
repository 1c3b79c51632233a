import t from 'tap'
import { Model } from '../../fakes/model.js'
import { eventually } from '../../support/waiting.js'
import { startLlm, tool } from './harness.js'
import { MCP_TOKEN, RemoteMcpServer } from './remote-mcp-server.js'

const { url: baseUrl } = await Model.start(t)

/** With a grace this long, only the agent's own stopping can end the turn. */
const start = (t, server, keys) =>
  startLlm(t, { baseUrl, mcpServers: { far: server } }, (config) =>
    Object.assign(config.gateway, { cancelGraceMs: 3_600_000, ...keys }),
  )

async function startRemote(t, keys) {
  const remote = await RemoteMcpServer.start(t, 'http')
  const gateway = await start(t, { url: remote.url, headers: { Authorization: `Bearer ${MCP_TOKEN}` } }, keys)
  return { remote, chat: await gateway.socket('mcp') }
}

t.test("the turn's timeout ends a call that is never answered, and the server is told", async (t) => {
  const { remote, chat } = await startRemote(t, { turnTimeoutMs: 3000 })
  t.match(await chat.end(chat.send(tool('far__hang'))), { type: 'error', message: /3 ?s/ })
  await eventually(() => remote.hanging[0]?.aborted)
})

t.test('a cancelled call is reported as that, and not as a fault of the server', async (t) => {
  const { remote, chat } = await startRemote(t)
  chat.send(tool('far__hang'))
  await eventually(() => remote.hanging[0])
  chat.send('/cancel')
  const { event } = await chat.frame(({ event }) => event?.status === 'failed')
  t.equal(event.content[0].content.text, 'The user cancelled the turn.')
})

t.test('the timeout also ends the wait for a server that never says hello', async (t) => {
  const mute = { command: process.execPath, args: ['-e', 'process.stdin.resume()'] }
  const chat = await (await start(t, mute, { turnTimeoutMs: 1000 })).socket('mcp')
  t.match(await chat.end(chat.send('hello')), { type: 'error', message: /1 ?s/ })
})
