// What every connector must do with files.
import { randomBytes, randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'

/** `start(t)` gives `{ fake, connector, received, failureOf }` for a connector that is online. */
export async function setUpFiles(t, start) {
  const folder = t.testdir()
  const running = await start(t)
  const { fake, connector, received } = running
  const user = fake.users.owner
  await fake.confirmed(fake.write(user, 'hello'))

  async function attachmentsOf(act) {
    const before = received.length
    await fake.confirmed(act())
    return received.slice(before).flatMap(({ attachments = [] }) => attachments)
  }
  /** The ref goes through JSON, as it does through the store. */
  async function download({ ref }, maxBytes = 2 ** 30) {
    const path = join(folder, randomUUID())
    const told = await connector.download(JSON.parse(JSON.stringify(ref)), { path, maxBytes })
    return { ...told, bytes: readFileSync(path) }
  }
  return {
    ...running,
    user,
    attachmentsOf,
    download,
    attach: (...files) => attachmentsOf(() => fake.write(user, 'look', { files })),
    failureType: async (work) => (await running.failureOf(work))?.failure.type,
    leftovers: () => readdirSync(folder),
    files: () => fake.shown(user).map(({ file }) => file),
    send({ name, bytes }, mediaType = 'application/octet-stream', key = randomUUID()) {
      const path = join(folder, key)
      writeFileSync(path, bytes)
      return connector.sendFile(fake.chatOf(user), { key, path, name, mediaType, size: bytes.length })
    },
  }
}

export const sample = (kind, name, size = 200_001, more = {}) => ({ kind, name, bytes: randomBytes(size), ...more })

/** `damage` has the faults that the platform gives the means to notice. Not every one `declaresTypes`. */
export function fileCases(start, { damage = [], idempotent = true, declaresTypes = true } = {}) {
  t.test('every file of a message arrives with its exact bytes', async (t) => {
    const { attach, download, received } = await setUpFiles(t, start)
    const files = [
      sample('image', 'a.jpg'),
      sample('image', 'b.jpg', 16),
      sample('file', '周报 (1).pdf', 3_000_000),
      sample('voice', 'c.ogg'),
      sample('video', 'd.mp4'),
    ]
    const attachments = await attach(...files)
    const types = [
      /^image\/jpeg$/,
      /^image\/jpeg$/,
      declaresTypes ? /^application\/pdf$/ : /^application\/octet-stream$/,
      /^audio\/\w+$/,
      /^video\/mp4$/,
    ]
    t.match(
      attachments,
      files.map(({ kind }, n) => ({ kind, mediaType: types[n] })),
    )
    t.equal(attachments[2].name, '周报 (1).pdf')
    t.equal(received.filter(({ text }) => text === 'look').length, 1)
    for (const [n, { bytes }] of files.entries())
      t.ok((await download(attachments[n], bytes.length)).bytes.equals(bytes))
  })

  t.test('a download that fails says what to do next, and leaves no file', async (t) => {
    const { attach, download, failureType, leftovers } = await setUpFiles(t, start)
    for (const [fault, type] of [
      ['expired', 'refused'],
      ['cut', 'retry'],
      ...damage.map((fault) => [fault, 'refused']),
    ]) {
      const [attachment] = await attach(sample('file', 'a.bin', 100_000, { fault }))
      t.equal(await failureType(download(attachment)), type, fault)
    }
    for (const attachment of await attach(sample('image', 'a.jpg', 1000), sample('file', 'a.bin', 1000))) {
      for (const maxBytes of [10, 999]) t.equal(await failureType(download(attachment, maxBytes)), 'too-large')
    }
    t.same(leftovers(), [])
  })

  t.test('transfers that hang hold up no other, and end with the channel', async (t) => {
    const { fake, attach, download, send, files, failureType, stop } = await setUpFiles(t, start)
    const file = sample('file', 'a.bin', 100_000, { fault: 'stall' })
    const [attachment] = await attach(file)
    const hanging = [failureType(download(attachment))]
    await once(fake.events, 'stalled')
    fake.failSends('stall')
    hanging.push(failureType(send(file)))
    await once(fake.events, 'stalled')
    t.ok((await download(attachment)).bytes.equals(file.bytes))
    await send(file)
    await stop()
    t.same(await Promise.all(hanging), ['retry', 'retry'])
    t.equal(files().length, 1)
  })

  t.test('a picture goes out as one, or as a file if it is refused, and all else as a file', async (t) => {
    const { fake, send, files } = await setUpFiles(t, start)
    const sent = [
      sample('image', 'a.png'),
      sample('file', '周报 (1).pdf', 3_000_000),
      sample('file', 'c.mp3', 16),
      sample('file', 'tall.png'),
    ]
    t.ok((await send(sent[0], 'image/png')).messageId)
    await send(sent[1], 'application/pdf')
    await send(sent[2], 'audio/mpeg')
    fake.failSends('refuse')
    await send(sent[3], 'image/png')
    t.same(
      files().map(({ kind, bytes }, n) => [kind, bytes.equals(sent[n].bytes)]),
      sent.map(({ kind }) => [kind, true]),
    )
    t.same(
      files()
        .slice(1)
        .map(({ name }) => name),
      sent.slice(1).map(({ name }) => name),
    )
  })

  t.test('a send of a file fails as one of text does', async (t) => {
    const { fake, send, files, failureType } = await setUpFiles(t, start)
    const file = sample('file', 'a.bin', 100)
    for (const [fault, type] of [
      ['server-error', 'retry'],
      ['refuse', 'refused'],
    ]) {
      fake.failSends(fault)
      t.equal(await failureType(send(file)), type)
    }
    await send(file, undefined, 'same-key')
    await send(file, undefined, 'same-key')
    t.equal(files().length, idempotent ? 1 : 2)
  })
}
