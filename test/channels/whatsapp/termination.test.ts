import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { Worker } from 'node:worker_threads'
import t from 'tap'
import { setUp } from './harness.js'

const ROUNDS = 6

/** As the supervisor does it. On Node 20, `terminate` in the middle of a file call can abort the whole process. */
function end(thread) {
  thread.postMessage('exit')
  return once(thread, 'exit')
}

t.test('a thread that is ended at any moment loses no message and no login, and prints no key', async (t) => {
  const { fake, owner, friend } = await setUp(t)
  const group = fake.group(owner, friend)
  const stored = new Set()
  const written = []
  const outputs = []

  async function startThread() {
    const options = { workerData: fake.channel, stdout: true, stderr: true, execArgv: [] }
    const thread = new Worker(new URL('./thread.js', import.meta.url), options)
    outputs.push(text(thread.stdout), text(thread.stderr))
    await new Promise((resolve, reject) =>
      thread.on('error', reject).on('message', ({ state, message }) => {
        if (state === 'online') resolve()
        if (!message) return
        stored.add(message.text)
        thread.postMessage('stored')
      }),
    )
    return thread
  }

  for (let round = 0; round < ROUNDS; round++) {
    const thread = await startThread()
    written.push(fake.write(friend, `direct ${round}`), fake.write(owner, `shared ${round}`, { chat: group }))
    // Not a wait for anything: it picks the moment.
    await sleep(Math.random() * 200)
    await end(thread)
  }

  const last = await startThread()
  await Promise.all(written.map(fake.confirmed))
  // This answer replaces a session, which is when libsignal prints one.
  written.push(fake.write(fake.user(1), 'last'))
  await fake.until(() => fake.shown(fake.user(1)).length > 0)
  await end(last)

  t.same([...stored].sort(), written.map(({ message }) => message.conversation).sort())
  const printed = (await Promise.all(outputs)).join('')
  t.notMatch(printed, /privKey|rootKey|<Buffer/)
  t.same(
    fake.secrets.filter((secret) => printed.includes(secret)),
    [],
  )
})
