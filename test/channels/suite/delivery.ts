import { steps } from '../../support/prompts.js'
import { Stage } from '../../support/stage.js'

const END = 'THE END'
const END_OR_PAUSE = /THE END|to get the rest/
const FAMILY = '👨‍👩‍👧‍👦'
const count = (text, piece) => text.split(piece).length - 1

export function deliverySuite(t, platform) {
  t.test('delivery', async (t) => {
    const stage = await Stage.start(t, platform)
    const { fake, home } = stage
    t.jobs = 8

    /** Has the agent answer with `markdown`, writes on where the platform wants that, and returns what is shown. */
    async function shownFor(markdown) {
      const phone = stage.phone()
      await phone.write(`file ${home.write(`answers/${phone.user.replace(/\W/g, '')}.md`, `${markdown}\n\n${END}`)}`)
      let next = await phone.sees(END_OR_PAUSE)
      while (!next.text.includes(END)) {
        const from = phone.shown.length
        await phone.write('/queue')
        next = await phone.sees(END_OR_PAUSE, from)
      }
      return phone.shown
    }
    const textFor = async (markdown) => (await shownFor(markdown)).map(({ text }) => text).join('\n')

    t.test('what only looks like markup is shown as written', async (t) => {
      const literal = [
        'my_var_name',
        '2*3*4',
        'https://x.test/a_b_c',
        'Array<string>',
        'a < b && c',
        '<at user_id="all">',
        '<script>',
      ]
      const [{ text, bold }] = await shownFor(
        `${literal.join(' and ')}\n\n**注意：**这是\n\n![alt](https://x.test/p.png)`,
      )
      for (const piece of literal) t.ok(text.includes(piece), piece)
      t.same(bold, ['注意：'])
      t.notMatch(text, /\\|!\[/)
    })

    t.test('a long code block is split with its fence reopened', async (t) => {
      const lines = Array.from(
        { length: platform.longText / 20 },
        (_, n) => `const line${String(n).padStart(5, '0')} = 1`,
      )
      const shown = await shownFor(`\`\`\`js\n${lines.join('\n')}\n\`\`\``)
      t.ok(shown.length > 1)
      t.same(
        shown
          .flatMap(({ code }) => code)
          .flatMap((code) => code.trim().split('\n'))
          .filter((line) => line !== 'js'),
        lines,
      )
    })

    t.test('5,000 family emoji stay whole', async (t) => {
      t.equal(count(await textFor(FAMILY.repeat(5000)), FAMILY), 5000)
    })

    t.test('12,000 Chinese characters and six tables lose nothing', async (t) => {
      const tables = Array.from({ length: 6 }, (_, n) => `| key | value |\n|---|---|\n| row${n} | cell${n} |`)
      const text = await textFor(['汉字'.repeat(6000), ...tables].join('\n\n'))
      t.equal(count(text, '汉') + count(text, '字'), 12_000)
      t.equal(text.match(/row\d|cell\d/g).length, 12)
    })

    t.test('chats that finish at the same moment each get their own answer', async (t) => {
      const phones = [stage.phone(), stage.phone(), stage.phone()]
      for (const [n, phone] of phones.entries()) await phone.write(steps({ gate: 'together' }, `for number ${n}`))
      await Promise.all(phones.map((_, n) => home.prompted(`for number ${n}`)))
      home.openGate('together')
      for (const [n, phone] of phones.entries()) {
        await phone.sees('for number')
        t.same(phone.texts, [`for number ${n}`])
      }
    })

    for (const fault of platform.passingFaults) {
      t.test(`the answer arrives through a ${fault}`, async (t) => {
        const phone = stage.phone()
        fake.failSends(fault, 1, phone.user)
        t.equal(await phone.ask('echo **through**'), 'through')
        await phone.write('echo next')
        await phone.sees('next')
        const repeats = fault === 'lose-answer' && !platform.idempotent ? 2 : 1
        t.same(phone.texts, [...Array(repeats).fill('through'), 'next'])
      })
    }

    t.test('a reply that is refused holds up no later one', async (t) => {
      const phone = stage.phone()
      fake.failSends('refuse', 2, phone.user)
      await phone.write('echo refused')
      await stage.gateway.logged(({ next, chat }) => next && chat === `chat:${fake.chatOf(phone.user)}`)
      await phone.write('echo later')
      t.ok(await phone.sees(/^later/))
      await phone.write('echo last')
      await phone.sees(/^last/)
      t.equal(phone.texts.filter((text) => text === 'refused').length, 1, 'and arrives once the platform takes it')
    })

    t.test('thoughts and tool calls are shown on request, apart from the answer', async (t) => {
      const phone = stage.phone()
      const turn = steps(
        { sessionUpdate: 'agent_thought_chunk', content: { type: 'text', text: 'pondering' } },
        'Looking.',
        { sessionUpdate: 'tool_call', toolCallId: 't', title: 'grep', status: 'completed' },
        'Found.',
      )
      t.equal(await phone.ask(turn), 'Looking.\n\nFound.')
      await phone.ask('/show thoughts on')
      t.equal(await phone.ask('/show tools on'), 'Thoughts are shown; tool calls are shown.')
      t.match(await phone.ask(turn), /\[Thinking\]\npondering\s+Looking\.\s+\[Tool\] grep \(completed\)\s+Found\.$/)
    })

    stage.checkAtEnd(t)
  })

  // On a stage of its own: a lost answer in another chat may drop the connection, whose return unparks everything.
  t.test('a reply that cannot be delivered is parked, and goes first at the next message', async (t) => {
    const stage = await Stage.start(t, platform)
    const phone = stage.phone()
    stage.fake.failSends('server-error', 3, phone.user)
    t.match(await phone.ask('echo parked'), /^A reply could not be delivered/)
    await phone.write('echo next')
    await phone.sees(/^next/)
    // After a slow turn the reply takes the place of its live message, which is above the notice.
    t.same(
      phone.texts.filter((text) => !text.startsWith('A reply could not')),
      ['parked', 'next'],
    )
    stage.check(t)
  })

  t.test('a long turn is seen to go on, and nothing of it is shown twice, also if its channel crashes', async (t) => {
    const stage = await Stage.start(t, platform, { progressIntervalMs: 1500, aiPrefix: '[AI] ' })
    const { fake, gateway, home } = stage
    const phone = stage.phone()
    const tool = { sessionUpdate: 'tool_call', toolCallId: 't', title: 'npm test', status: 'in_progress' }
    await phone.write(steps('First paragraph.\n\n', tool, { gate: 'long' }, 'Second paragraph.'))
    if (platform.typing) t.ok(await fake.until(() => fake.typing(phone.user)), 'typing')
    const sofar = () => (platform.live ? (fake.preview(phone.user) ?? '') : phone.texts.join('\n'))
    t.ok(await fake.until(() => /First paragraph\..*Working for .*Now: npm test/s.test(sofar())))

    await gateway.call('restart', 'channel/chat', true)
    await stage.online()
    home.openGate('long')
    await phone.sees('Second paragraph.')
    t.equal(
      phone.texts.filter((text) => !text.startsWith('Working')).join('\n\n'),
      '[AI] First paragraph.\n\nSecond paragraph.',
    )
    t.notOk(platform.live && fake.preview(phone.user), 'no preview is left')
    stage.check(t)
  })
}
