import { readdirSync, writeFileSync } from 'node:fs'
import { Agent } from 'node:http'
import { join } from 'node:path'
import t from 'tap'
import { textsOf } from '../host.js'
import { filesIn, setUp } from './harness.js'

/** Calls `listener` just before any bytes go to the server. */
class WatchedAgent extends Agent {
  constructor(listener) {
    super()
    this.listener = listener
  }

  createConnection(...options) {
    const socket = super.createConnection(...options)
    const { write } = socket
    socket.write = (...call) => {
      this.listener(call[0])
      return write.apply(socket, call)
    }
    return socket
  }
}

for (const place of ['chat', 'group']) {
  t.test(`a crash just as a message leaves for a ${place} leaves the next one readable`, async (t) => {
    const { fake, friend, directory, online } = await setUp(t)
    // By LID, since for a number each connection starts a new session anyway.
    const chat = place === 'group' ? fake.group(friend) : fake.lidOf(friend)
    const long = 'x'.repeat(20_000)
    let atCrash
    const watch = ({ length }) => {
      if (length > long.length) atCrash = filesIn(directory)
    }
    const first = await online({ agentFor: () => new WatchedAgent(watch) })
    await first.send(chat, 'before')
    await first.send(chat, long)
    await first.stop()
    for (const [name, content] of Object.entries(atCrash)) writeFileSync(join(directory, name), content)

    await (await online()).send(chat, 'after')
    t.same(fake.undecrypted, [])
    t.same(textsOf(fake.shown(place === 'group' ? chat : friend)), ['before', long, 'after'])
  })
}

t.test('the encrypted copy of an upload that was cut short is removed', async (t) => {
  const { online } = await setUp(t)
  const directory = t.testdir({ 'cut.sealed': 'ciphertext', 'other.json': '{}' })
  await online({ directory })
  t.same(readdirSync(directory), ['other.json'])
})
