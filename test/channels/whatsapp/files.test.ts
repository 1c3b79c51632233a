import t from 'tap'
import { benchOf, fileCases, sample } from '../file-cases.js'
import { connected } from './harness.js'

const start = (t) => connected(t).then(({ fake, failureOf, gateway }) => ({ ...gateway, fake, failureOf }))

fileCases(start, { damage: ['damaged', 'shortened'] })

t.test("an expired file comes again from the sender's phone, and none from a foreign host", async (t) => {
  const { attach, download } = await benchOf(t, start)
  const file = sample('image', 'a.jpg', 100, { fault: 'renewable' })
  const [{ ref }] = await attach(file)
  t.same((await download({ ref })).bytes, file.bytes)
  for (const url of [ref.url.replace('127.0.0.1', 'localhost'), ref.url.replace('https', 'http')]) {
    await t.rejects(download({ ref: { ...ref, url } }), /not one of the platform's servers/)
  }
})
