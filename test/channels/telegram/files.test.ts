import t from 'tap'
import { fileCases, sample, setUpFiles } from '../file-cases.js'
import { online } from './harness.js'

const start = (t) => online(t).then((running) => ({ ...running, fake: running.telegram }))

fileCases(start, { damage: ['shortened'], idempotent: false })

t.test("Telegram's own limits hold, and a quote in a name breaks nothing", async (t) => {
  const { attach, download, send, files, failureType } = await setUpFiles(t, start)
  const [attachment] = await attach(sample('file', 'a.bin', 20 * 1024 * 1024 + 1))
  t.equal(await failureType(download(attachment)), 'too-large')
  await send(sample('image', 'a "b".png', 10_000_001), 'image/png')
  t.has(files()[0], { kind: 'file', name: 'a _b_.png' })
})
