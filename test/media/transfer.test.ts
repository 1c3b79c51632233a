import { readFileSync } from 'node:fs'
import { Agent, createServer } from 'node:http'
import { join } from 'node:path'
import t from 'tap'
import { download, rawPayload, upload } from '../../src/media/transfer.js'
import { startCdn } from '../fakes/files.js'
import { createWorld } from '../fakes/world.js'

async function serve(t, handle) {
  const server = await startCdn(createServer(), createWorld(Date.now), handle)
  t.teardown(server.close)
  return `http://${server.host}`
}

const routeTo = (...origins) => ({
  agentFor: () => new Agent(),
  signal: new AbortController().signal,
  trusts: ({ origin }) => origins.includes(origin),
})

t.test('a redirect is followed only to a trusted host, and without the credentials', async (t) => {
  const into = { path: join(t.testdir(), 'file'), maxBytes: 100 }
  const second = await serve(t, ({ request, response }) => response.end(request.headers.authorization ?? 'none'))
  const first = await serve(t, ({ response }) => response.writeHead(302, { location: second }).end())
  const request = { url: first, headers: { authorization: 'secret' } }
  await t.rejects(download(routeTo(first), request, into), { failure: { type: 'refused' } })
  await download(routeTo(first, second), request, into)
  t.equal(readFileSync(into.path, 'utf8'), 'none')
})

t.test('a body of unknown length ends at the cap, and silence at its deadline', async (t) => {
  const folder = t.testdir({ out: 'abc' })
  const path = join(folder, 'in')
  const url = await serve(t, ({ response }) => response.write('0123456789'))
  await t.rejects(download(routeTo(url), { url }, { path, maxBytes: 9 }), { failure: { type: 'too-large' } })
  const impatient = { ...routeTo(url), silenceMs: 50 }
  const silent = { failure: { type: 'retry' }, message: /nothing moved/ }
  await t.rejects(download(impatient, { url }, { path, maxBytes: 10 }), silent)
  await t.rejects(upload(impatient, { url, payload: rawPayload(join(folder, 'out'), 3) }), silent)
})
