import { buffer } from 'node:stream/consumers'
import { downloadContentFromMessage, initAuthCreds } from '@whiskeysockets/baileys'
import { HttpsProxyAgent } from 'https-proxy-agent'
import t from 'tap'
import { createLog } from '../../../src/base/log.js'
import { AuthStore } from '../../../src/channels/whatsapp/auth-store.js'
import { Connection } from '../../../src/channels/whatsapp/connection.js'
import { startHttpProxy } from '../../fakes/proxy.js'
import { fileCases, sample, setUpFiles } from '../file-cases.js'
import { connected } from './harness.js'

const start = (t) => connected(t).then(({ fake, failureOf, gateway }) => ({ ...gateway, fake, failureOf }))

fileCases(start, { damage: ['damaged', 'shortened'] })

t.test("an expired file comes again from the sender's phone, and none from a foreign host", async (t) => {
  const { attach, download } = await setUpFiles(t, start)
  const file = sample('image', 'a.jpg', 100, { fault: 'renewable' })
  const [{ ref }] = await attach(file)
  t.same((await download({ ref })).bytes, file.bytes)
  for (const url of [ref.url.replace('127.0.0.1', 'localhost'), ref.url.replace('https', 'http')]) {
    await t.rejects(download({ ref: { ...ref, url } }), /not one of the platform's servers/)
  }
})

t.test('what the library downloads by itself takes the agent that every file takes, and may break off', async (t) => {
  const { fake, attach } = await setUpFiles(t, start)
  const proxy = await startHttpProxy()
  t.teardown(proxy.close)
  const tunnel = new HttpsProxyAgent(proxy.url)
  tunnel.options.ca = fake.media.certificate
  const { signal } = new AbortController()
  const context = { settings: fake.unlinkedChannel, signal, log: createLog('error', () => {}), agentFor: () => tunnel }
  const connection = new Connection(context, new AuthStore(t.testdir(), initAuthCreds()), {})
  connection.end()
  await connection.closed

  // The history and the settings come by this function too, but only from the live server's address.
  async function downloadByLibrary(file) {
    const [{ ref }] = await attach(file)
    const source = { url: ref.url, mediaKey: Buffer.from(ref.mediaKey, 'base64') }
    return buffer(await downloadContentFromMessage(source, ref.type, { options: connection.socket.ws.config.options }))
  }
  const file = sample('file', 'history.bin', 1000)
  t.same(await downloadByLibrary(file), file.bytes)
  t.same(proxy.passed.at(-1), { method: 'CONNECT', target: new URL(fake.media.origin).host })
  await t.rejects(downloadByLibrary(sample('file', 'cut.bin', 1000, { fault: 'cut' })), /broke off/)
})
