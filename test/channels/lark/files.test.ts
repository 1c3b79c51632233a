import t from 'tap'
import { startHttpProxy } from '../../fakes/proxy.js'
import { fileCases, sample, setUpFiles } from '../file-cases.js'
import { online } from './harness.js'

const start = (t, options = {}) => online(t, options).then((running) => ({ ...running, fake: running.lark }))

fileCases(start, { declaresTypes: false })

t.test('a refusal inside HTTP 200 is no file, and a file that looks like one is', async (t) => {
  const { fake, attach, download, failureType } = await setUpFiles(t, (t) => start(t, { fake: { refusalStatus: 200 } }))
  const bytes = Buffer.from('{"code":1,"msg":"mine"}')
  const [gone, json] = await attach(sample('file', 'a.bin', 9, { fault: 'expired' }), {
    kind: 'file',
    name: 'a.json',
    bytes,
  })
  t.equal(await failureType(download(gone)), 'refused')
  fake.fail('resource', 'code', { code: 99991663 })
  t.same((await download(json)).bytes, bytes, 'also after a rejected token')
})

t.test('an empty file is refused, and a transcript takes the place of its audio', async (t) => {
  const { fake, user, read, send, failureType } = await setUpFiles(t, start)
  t.equal(await failureType(send(sample('file', 'a.bin', 0))), 'refused')
  const { text, attachments } = await read(fake.post(user, 'audio', { file_key: 'f', speech_to_text: 'run it' }))
  t.strictSame([text, attachments], ['run it', undefined])
})

t.test('uploads and downloads go through the proxy', async (t) => {
  const proxy = await startHttpProxy()
  const { attach, download, send, files } = await setUpFiles(t, (t) => start(t, { proxy: proxy.url }))
  t.teardown(proxy.close)
  const file = sample('file', 'a.bin', 3_000_000)
  const [attachment] = await attach(file)
  const before = proxy.passed.length
  await send({ ...file, ...(await download(attachment)) })
  t.ok(files()[0].bytes.equals(file.bytes))
  t.same(
    proxy.passed.slice(before).map(({ method }) => method),
    ['GET', 'POST', 'POST'],
  )
})
