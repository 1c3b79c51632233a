import t from 'tap'
import { PLATFORMS } from '../../support/platforms.js'
import { Stage } from '../../support/stage.js'

t.test('allowing the owner takes nothing from them, so an invitation still admits only a member', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.telegram, { allowFrom: [] })
  const { fake, gateway } = stage
  const [owner, invited] = [stage.phone(fake.users.owner), stage.phone(fake.users.friend)]
  const newCode = async () => JSON.parse((await gateway.cli('access', 'pair', '--json')).stdout).code
  t.match(await owner.ask(`/pair ${await newCode()}`), /as an owner/)
  await gateway.cli('access', 'allow', 'chat', owner.user)
  t.match(await invited.ask(`/pair ${await newCode()}`), /^You are paired\./)
})

t.test('nor does it when the config and the command write their number differently', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.whatsapp, { ownerUserId: '+1 202 555 0999' })
  const owner = stage.phone('12025550999@s.whatsapp.net')
  await stage.gateway.cli('access', 'allow', 'chat', owner.user)
  t.match(await owner.ask('/pair ANY'), /as an owner/)
})
