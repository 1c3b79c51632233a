import jsQR from 'jsqr'
import t from 'tap'
import { PLATFORMS } from '../support/platforms.js'
import { NEEDS_BROWSER, startWeb } from './browser.js'

/** Reads the picture at the size that the page shows it in. */
async function scanned(picture) {
  const { data, size } = await picture.evaluate(async (image) => {
    await image.decode()
    const size = image.width
    const canvas = new OffscreenCanvas(size, size).getContext('2d')
    canvas.drawImage(image, 0, 0, size, size)
    return { size, data: [...canvas.getImageData(0, 0, size, size).data] }
  })
  return jsQR(Uint8ClampedArray.from(data), size, size)?.data
}

t.test('WhatsApp is linked in the page', NEEDS_BROWSER, async (t) => {
  const fake = await PLATFORMS.whatsapp.start()
  const { friend } = fake.users
  const { gateway, visit } = await startWeb(t, (config, { home }) => {
    config.channels.push({ ...fake.unlinkedChannel, id: 'wa', allowFrom: [friend], mergeDebounceMs: 0 })
    Object.assign(home.env, fake.env)
    home.cleanups.unshift(() => fake.close())
  })
  const view = await visit(t, { link: `${gateway.link('http').dashboardLink}/channels` })
  const picture = view.page.getByAltText('QR code')

  await view.button('Log in: wa').click()
  await picture.waitFor()
  await view.button('Cancel the login: wa').click()
  await view.button('Log in: wa').click()
  t.ok(fake.scan(await scanned(picture)), 'the phone takes the code, also after a login that was cancelled')
  await view.sees('online', '[aria-label=wa]')
  t.equal(await picture.count(), 0)

  await fake.write(friend, 'echo linked')
  t.ok(await fake.until(() => fake.shown(friend).some(({ text }) => text === 'linked')))
  t.same([...view.errors, ...fake.violations], [])
})
