import { hash, randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { basename } from 'node:path'
import { steps } from '../../support/prompts.js'
import { attachedTo, PNG } from '../../support/samples.js'
import { Stage } from '../../support/stage.js'

const MAX_BYTES = 400_000
const file = (name, fault, bytes = randomBytes(200_000)) => ({ kind: 'file', name, bytes, fault })

export function filesSuite(t, platform) {
  t.test('files', async (t) => {
    const stage = await Stage.start(t, platform, { mergeDebounceMs: 1500 }, (config) => {
      config.gateway.maxFileBytes = MAX_BYTES
    })
    const { gateway, home, fake } = stage
    t.jobs = 8

    t.test(
      'all files of a message reach the agent whole, with its words, inside the folder of their chat',
      async (t) => {
        const files = [
          file('report.pdf'),
          file('report.pdf'),
          file('../../x'),
          file('周报 (1).docx'),
          { kind: 'image', bytes: PNG },
        ]
        await stage.phone().write('look at all these', { files })
        const { text } = await home.prompted('look at all these')
        const attached = attachedTo(text)
        const listed = (entries) => entries.map(({ name, bytes }) => `${name} ${hash('sha1', bytes)}`).sort()
        const names = ['report.pdf', 'report.pdf', 'x', '周报 (1).docx', 'image.png']
        t.same(
          listed(attached.map(({ path, bytes }) => ({ name: basename(path), bytes }))),
          listed(files.map(({ bytes }, index) => ({ name: names[index], bytes }))),
        )
        t.ok(attached.every(({ path }) => path.startsWith(`${gateway.folder}/media/`)))
        t.match(text, /<image>/)
      },
    )

    t.test('a text file gets its type from its name, but TypeScript is no video', async (t) => {
      const files = ['a.json', 'main.ts'].map((name) => file(name, undefined, Buffer.from('[1]\n')))
      await stage.phone().write('read this code', { files })
      const types = attachedTo((await home.prompted('read this code')).text).map(({ mediaType }) => mediaType)
      t.same(types, ['application/json', 'application/octet-stream'])
    })

    const troubles = [
      ['too big', file('big.bin', undefined, randomBytes(MAX_BYTES + 1)), /big\.bin is too large/],
      ['expired', file('old.bin', 'expired'), /old\.bin could not be fetched/],
      ['damaged', file('cut.bin', 'cut'), /cut\.bin could not be fetched/],
    ]
    for (const [trouble, bad, line] of troubles) {
      t.test(`a file that is ${trouble} gets a line, and its words still reach the agent`, async (t) => {
        const phone = stage.phone()
        await phone.write(`echo despite ${trouble}`, { files: [bad] })
        await phone.sees(`despite ${trouble}`)
        t.match(phone.texts, [line, `despite ${trouble}`])
      })
    }

    t.test("files go out whole: by /file-send, by the tool, from the agent's output and by the operator", async (t) => {
      const phone = stage.phone()
      const bytes = randomBytes(300_000)
      const path = home.write('workspace/out 图.bin', bytes)
      for (const name of ['tool.bin', 'operator.bin']) home.write(`workspace/${name}`, bytes)
      await phone.write('/file-send "out 图.bin" a caption')
      await phone.sees('a caption')
      const picture = {
        sessionUpdate: 'agent_message_chunk',
        content: { type: 'image', mimeType: 'image/png', data: PNG.toString('base64') },
      }
      await phone.write(steps({ verb: 'mcp', args: 'send_file {"path":"tool.bin"}' }, picture, 'drawn'))
      await phone.sees('drawn')
      await gateway.cli('send', `chat:${fake.chatOf(phone.user)}`, '--file', 'workspace/operator.bin')
      for (const name of [basename(path), 'tool.bin', 'operator.bin'])
        t.ok((await phone.file(name)).bytes.equals(bytes), name)
      t.ok(phone.shown.find(({ file }) => file?.kind === 'image').file.bytes.equals(PNG))
    })

    t.test('an answer too long for a chat is its opening and a file', async (t) => {
      const phone = stage.phone()
      const answer = `The opening.\n\n${'Some more words. '.repeat(10_000)}`
      await phone.write(`file ${home.write('long.md', answer)}`)
      t.equal(String((await phone.file('answer.md')).bytes), answer)
      t.match(phone.texts, [/^The opening\..*in the file that follows\.$/s, ''])
    })

    stage.checkAtEnd(t)
  })

  t.test('a crash during a download or an upload loses nothing', async (t) => {
    const stage = await Stage.start(t, platform, { mergeDebounceMs: 500 })
    const { gateway, home, fake } = stage
    const phone = stage.phone()
    const sent = file('slow.bin', 'stall')
    await Promise.all([once(fake.events, 'stalled'), phone.write('echo fetched', { files: [sent] })])
    await gateway.crashAndRestart()
    await phone.sees('fetched')
    const [{ path, bytes }] = attachedTo(home.prompts().join())
    t.ok(bytes.equals(sent.bytes))

    fake.failSends('stall', 1, phone.user)
    await Promise.all([once(fake.events, 'stalled'), phone.write(`/file-send ${path}`)])
    await gateway.crashAndRestart()
    t.ok((await phone.file('slow.bin')).bytes.equals(sent.bytes))
    stage.check(t)
  })
}
