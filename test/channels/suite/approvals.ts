import { steps } from '../../support/prompts.js'
import { Stage } from '../../support/stage.js'

export function approvalsSuite(t, platform) {
  t.test('approvals', async (t) => {
    const stage = await Stage.start(t, platform, {}, (config, _gateway, fake) => {
      config.channels[0].allowFrom.push('*')
      config.channels[0].ownerUserId = fake.users.owner
    })
    const { fake, home } = stage
    const outcomeOf = (title) =>
      home
        .journal('permission')
        .filter((entry) => entry.title === title)
        .map(({ outcome }) => outcome)

    t.test('the question follows the words before it, shows the command, and is answered by its number', async (t) => {
      const phone = stage.phone()
      await phone.write(steps('Let me tidy up.', { verb: 'ask', args: 'rm *_a_* <x' }))
      const question = await phone.sees('asks for permission')
      t.match(question, { text: /1\. Allow once\n2\. Always allow this here\n3\. Deny/ })
      t.ok(question.code.some((code) => code.includes('rm *_a_* <x')))
      await phone.write('1')
      await phone.sees('outcome')
      t.match(phone.texts, ['Let me tidy up.', /asks for permission/, 'Allowed.', /^outcome:allow_once$/])
    })

    t.test('/deny is handled at once, and decides only the request that is shown', async (t) => {
      const phone = stage.phone()
      await phone.write('ask first | second')
      await phone.sees('first')
      await phone.write('/deny')
      await phone.sees('second')
      t.same([outcomeOf('first'), outcomeOf('second')], [['reject_once'], []])
      await phone.write('/approve')
      t.ok(await phone.sees('outcome:reject_once,allow_once'))
    })

    t.test('someone admitted only by "*" cannot approve their own turn', async (t) => {
      const guest = stage.phone(fake.users.stranger)
      await guest.ask('ask by a guest')
      t.match(await guest.ask('1'), /^Only an owner/)
      t.same(outcomeOf('by a guest'), [])
    })

    t.test('a question of the agent is answered by a number, or in any words', async (t) => {
      const phone = stage.phone()
      const ask = 'mcp ask_user {"question":"Which colour?","options":["red","green"]}'
      t.match(await phone.ask(ask), /^Which colour\?\s+1\. red\n2\. green\n/)
      await (platform.buttons ? fake.press(phone.user, phone.shown[0], 'green') : phone.write('2'))
      await phone.sees('The user answered: green')
      await phone.ask(ask)
      await phone.write('more of a blue')
      t.ok(await phone.sees('The user answered: more of a blue'))
    })

    if (platform.buttons) {
      t.test('one tap answers; an old button decides nothing', async (t) => {
        const phone = stage.phone()
        await phone.write('ask tapped | untouched')
        const first = structuredClone(await phone.sees('tapped'))
        await fake.press(phone.user, first, 'Allow once')
        const second = await phone.sees('untouched')
        t.match(await fake.until(() => phone.shown[0].buttons.length === 0 && phone.shown[0]), { text: /Allowed\.$/ })
        await fake.confirmed(await fake.press(phone.user, first, 'Allow once'))
        await fake.press(phone.user, second, 'Deny')
        t.ok(await phone.sees('outcome:allow_once,reject_once'))
        t.equal(phone.shown.length, 3)
      })
    }

    stage.checkAtEnd(t)
  })
}
