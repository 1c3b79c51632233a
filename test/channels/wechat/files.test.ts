import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { encode, getWavFileInfo } from 'silk-wasm'
import t from 'tap'
import { schemeOf } from '../../../src/channels/wechat/cdn.js'
import { inMediaPool } from '../../../src/media/media-pool.js'
import { fileCases, sample, setUpFiles } from '../file-cases.js'
import { setUp } from './harness.js'

async function start(t) {
  const { fake, start, errorOf } = await setUp(t)
  return { ...(await start()), fake, failureOf: errorOf }
}

fileCases(start, { damage: ['damaged', 'shortened'], declaresTypes: false })

t.test('the test vectors pass', async (t) => {
  const scheme = schemeOf(Buffer.from('000102030405060708090a0b0c0d0e0f', 'hex'))
  const vectors = [
    ['你好, iLink', 13, 'd1b2ed487c35fc29afe5a0b8d881443d', '1692f5a0b0969d71da82b76504cc53bf'],
    [
      '0123456789abcdef',
      16,
      '4032af8d61035123906e58e067140cc5',
      '281567ab2f4cf0d73d3198225b8b8393954f64f2e4e86e9eee82d20216684899',
    ],
  ]
  const folder = t.testdir(Object.fromEntries(vectors.map(([text, size]) => [size, text])))
  for (const [text, size, hash, ciphertext] of vectors) {
    const [from, to, back] = [`${size}`, 'sealed', 'back'].map((name) => join(folder, name))
    t.has(await inMediaPool('encrypt', { from, to, scheme }), {
      plain: { size, hash },
      sealed: { size: ciphertext.length / 2 },
    })
    t.equal(readFileSync(to, 'hex'), ciphertext)
    await inMediaPool('decrypt', { from: to, to: back, scheme })
    t.equal(readFileSync(back, 'utf8'), text)
  }
})

t.test('each form of key and address is understood, and a wrong key or a foreign host is refused', async (t) => {
  const { fake, attach, download, send, files, failureType } = await setUpFiles(t, start)
  fake.switches.fullUrls = true
  for (const keyForm of ['hex', 'raw', 'aeskey', 'none']) {
    const file = sample('image', 'a.jpg', 100, { keyForm })
    t.same((await download((await attach(file))[0])).bytes, file.bytes, keyForm)
  }
  const [wrong] = await attach(sample('file', 'a.bin', 100, { keyForm: 'wrong' }))
  t.equal(await failureType(download(wrong)), 'refused')
  const url = wrong.ref.url.replace('127.0.0.1', 'localhost')
  await t.rejects(download({ ref: { ...wrong.ref, url } }), /not one of the platform's servers/)
  fake.answerUploads(500, 200, 400)
  for (const type of ['retry', 'retry', 'refused']) t.equal(await failureType(send(sample('file', 'a.bin'))), type)
  await send(sample('file', 'a.bin'))
  t.equal(files().length, 1)
})

t.test('SILK becomes WAV, and a quoted picture is an attachment', async (t) => {
  const { fake, user, attach, attachmentsOf, download } = await setUpFiles(t, start)
  const { data } = await encode(
    Int16Array.from({ length: 24_000 }, (_, n) => 8000 * Math.sin(n / 9)),
    24_000,
  )
  const { mediaType, bytes } = await download((await attach({ kind: 'voice', bytes: data }))[0])
  t.equal(mediaType, 'audio/wav')
  t.has(getWavFileInfo(new Uint8Array(bytes)).fmt, { numberOfChannels: 1, sampleRate: 24_000, bitsPerSample: 16 })
  t.ok(bytes.length > 40_000, 'about a second of it')

  const picture = sample('image', 'a.jpg', 100)
  const reply = { type: 1, text_item: { text: 'why?' }, ref_msg: { message_item: fake.itemOf(picture) } }
  const [quoted] = await attachmentsOf(() => fake.deliver(user, [reply]))
  t.same((await download(quoted)).bytes, picture.bytes)
})
