import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import t from 'tap'
import { render, renderInPool } from '../../src/markup/index.js'
import { format, markdown } from './support.js'

const telegram = format('telegram-html')
const long = markdown('Some **bold** text.\n\n'.repeat(5000))

function renderInThread(source) {
  const index = new URL('../../src/markup/index.js', import.meta.url).href
  const script = `
    const { parentPort, workerData } = require('node:worker_threads')
    import(workerData.index).then(async ({ renderInPool }) => {
      const job = () => renderInPool(workerData.long, workerData.telegram)
      ${source}
    })`
  return new Worker(script, { eval: true, workerData: { index, long, telegram } })
}

t.test('the pool gives what render gives', async (t) => {
  for (const blocks of [markdown('*short*'), long])
    t.same(await renderInPool(blocks, telegram), render(blocks, telegram))
})

t.test('an idle pool does not keep its thread alive', async (t) => {
  const thread = renderInThread('parentPort.postMessage(await job())')
  const [[messages], [exitCode]] = await Promise.all([once(thread, 'message'), once(thread, 'exit')])
  t.same(messages, render(long, telegram))
  t.equal(exitCode, 0)
})

t.test('a thread can exit while its pool works', async (t) => {
  const thread = renderInThread('await job(); job(); job(); setImmediate(() => process.exit(3))')
  t.same(await once(thread, 'exit'), [3])
})

t.test('a blocked thread can be terminated while its pool works', async (t) => {
  const thread = renderInThread('await job(); job(); parentPort.postMessage("blocked"); for (;;);')
  await once(thread, 'message')
  t.equal(await thread.terminate(), 1)
})
