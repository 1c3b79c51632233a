import { Stage } from '../../support/stage.js'

export function intakeSuite(t, platform) {
  t.test('intake', async (t) => {
    const stage = await Stage.start(t, platform)
    const { fake, gateway, home } = stage

    t.test('a stranger hears nothing and reaches no agent, until the command in the log admits them', async (t) => {
      const stranger = stage.phone(fake.users.stranger)
      await fake.confirmed(await stranger.write('echo strange words'))
      const { msg } = await gateway.logged(({ msg }) => msg.includes('access allow'))
      t.equal((await gateway.cli(...msg.split('tia-gateway ')[1].split(' '))).status, 0)
      t.equal(await stranger.ask('echo welcome'), 'welcome')
      t.match((await gateway.cli('access', 'list')).stdout, /member +command/)

      await gateway.cli('access', 'revoke', 'chat', msg.split(' ').at(-1))
      await fake.confirmed(await stranger.write('echo strange again'))
      await stage.phone().ask('echo someone else')
      t.same(stranger.texts, ['welcome'])
      t.notMatch(home.prompts().join(), /strange/)
    })

    t.test('the same words twice are two messages; the same message twice is one, also after a restart', async (t) => {
      const phone = stage.phone()
      await phone.ask('echo yes')
      const second = await phone.write('echo yes')
      await phone.sees('yes', 1)
      await fake.redeliver(second)
      await phone.ask('echo between')
      await gateway.kill('SIGTERM')
      await gateway.start()
      await stage.online()
      await fake.redeliver(second)
      await phone.ask('echo last')
      t.same(phone.texts, ['yes', 'yes', 'between', 'last'])
    })

    t.test('a quoted reply is given as context', async (t) => {
      const phone = stage.phone()
      await phone.ask('echo the first answer')
      await phone.ask('why?', { quote: phone.shown[0] })
      t.equal(home.prompts().at(-1), '[Reply to: the first answer]\nwhy?')
    })

    t.test('# is a prefix too, and commands have Chinese names', async (t) => {
      const phone = stage.phone()
      t.equal(await phone.ask('#queue'), 'No messages are waiting.')
      t.equal(await phone.ask('#停'), '当前没有任务在运行。')
      await phone.ask('#hashtag')
      t.equal(home.prompts().at(-1), '#hashtag')
    })

    t.test('only an owner lists and attaches the sessions of others', async (t) => {
      const [member, other] = [stage.phone(), stage.phone()]
      const [, session] = (await member.ask('whoami')).match(/session:(\S+)/)
      const [listed, attached] = await Promise.all([
        other.ask('/list'),
        stage.phone(fake.users.owner).ask(`/attach ${session}`),
      ])
      t.equal(listed, 'No ACP sessions found.')
      t.match(attached, /^Attached/)
      t.match(await other.ask(`/attach ${session}`), /^There is no session/)
    })

    stage.checkAtEnd(t)
  })

  t.test('a burst is one prompt, and so is what queues behind a turn, with one line about it', async (t) => {
    const stage = await Stage.start(t, platform, { mergeDebounceMs: 60_000, maxMergeMessages: 2 })
    const phone = stage.phone()
    for (const text of ['one', 'hold burst']) await phone.write(text)
    await stage.home.prompted('hold burst')
    for (const text of ['three', 'echo four', 'five']) await phone.write(text)
    await phone.sees('Queued')
    t.match(await phone.ask('/queue'), /^3 messages waiting/)
    stage.home.openGate('burst')
    await phone.sees(/^four$/)
    await phone.write('/cancel')
    await phone.sees('Dropped 1 waiting')
    t.same(stage.home.prompts(), ['[1] one\n[2] hold burst', '[1] three\n[2] echo four'])
    t.equal(phone.texts.filter((text) => text.includes('Queued')).length, 1)
    stage.check(t)
  })

  t.test('past the rate limit messages wait, with one notice', async (t) => {
    const stage = await Stage.start(t, platform, { rateLimitMax: 1, rateLimitWindowMs: 3_600_000 })
    const phone = stage.phone()
    await phone.ask('echo one')
    t.match(await phone.ask('echo two'), /^That is a lot at once/)
    for (const text of ['echo three', '/queue']) await phone.write(text)
    await phone.sees(/^2 messages waiting/)
    t.equal(phone.texts.filter((text) => text.startsWith('That is a lot')).length, 1)
    t.same(stage.home.prompts(), ['echo one'])
    stage.check(t)
  })

  t.test('what the rate limit holds back is answered later, in order', async (t) => {
    const stage = await Stage.start(t, platform, { rateLimitMax: 1, rateLimitWindowMs: 2000 })
    const phone = stage.phone()
    const words = ['one', 'two', 'three']
    for (const word of words) await phone.write(`echo ${word}`)
    await phone.sees(/^three/)
    // Which of them has to wait depends on how long the turns take.
    t.same(
      phone.texts.filter((text) => !/^(Queued|That is a lot)/.test(text)),
      words,
    )
    stage.check(t)
  })

  t.test('whoever first brings the one-time code is the owner, and a second code admits a member', async (t) => {
    const stage = await Stage.start(t, platform, { allowFrom: [] })
    const { fake, gateway } = stage
    const [first, second] = [stage.phone(fake.users.friend), stage.phone(fake.users.stranger)]
    const newCode = async () => JSON.parse((await gateway.cli('access', 'pair', 'chat', '--json')).stdout).code
    const code = await newCode()
    await fake.confirmed(await second.write('/pair WRONG234'))
    t.match(
      await first.ask(`/pair ${code.toLowerCase()}`),
      platform.ownsItself ? /^You are paired\./ : /paired, as an owner/,
    )
    await fake.confirmed(await second.write(`/pair ${code}`))
    t.equal(await first.ask('echo in'), 'in')
    t.same(second.texts, [])
    t.match(await second.ask(`/pair ${await newCode()}`), /^You are paired\./)
    t.notMatch(gateway.lines.join(), code)
    stage.check(t)
  })
}
