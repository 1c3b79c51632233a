import t from 'tap'
import { Albums } from '../../../src/channels/messaging/albums.js'
import { PLATFORMS } from '../../support/platforms.js'
import { attachedTo, PNG } from '../../support/samples.js'
import { Stage } from '../../support/stage.js'

t.test('in a group, a mention on one picture of an album brings all of them to the agent', async (t) => {
  const stage = await Stage.start(t, PLATFORMS.telegram, { mergeDebounceMs: 1500 })
  const { fake, home } = stage
  const files = Array(3).fill({ kind: 'image', bytes: PNG })
  fake.write(fake.user(1), `@${fake.bot.username} compare these`, { chat: fake.group(), files })
  t.equal(attachedTo((await home.prompted('compare these')).text).length, 3)
})

t.test("the caption may be on the last file, and other people's files and later ones stay out", async (t) => {
  const file = (id, sentAt, addressed = false) => ({
    chat: 'group',
    sender: { id },
    text: '',
    sentAt,
    group: { addressed },
    attachments: [{ kind: 'file' }],
  })
  const albums = new Albums()
  const kept = (...batch) => batch.map(Set.prototype.has, albums.partsIn(batch))
  t.same(kept(file('ada', 0), file('ada', 9000), file('bob', 9000), file('ada', 11_000, true)), [
    false,
    true,
    false,
    true,
  ])
  t.same(kept(file('ada', 13_000), file('ada', 20_000)), [true, false])
})
