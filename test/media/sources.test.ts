import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import t from 'tap'
import { INTERNET } from '../../src/media/public-fetch.js'
import { fileFrom } from '../../src/media/sources.js'
import { Gateway } from '../support/gateway.js'
import { Home } from '../support/home.js'
import { listen } from '../support/loopback.js'
import { PNG } from '../support/samples.js'

const to = { folder: join(new Home(t).path, 'media'), maxBytes: 1000, closed: [] }
const asked = []

/** Two loopback servers: to the injected network, the first is on the internet and the second is private. */
function serve(host) {
  const server = createServer(({ url }, response) => {
    asked.push(`${host}${url}`)
    const target = new URL(url, 'http://x').searchParams.get('to')
    if (target) response.writeHead(302, { location: encodeURI(target) }).end()
    else response.end(url === '/big' ? Buffer.alloc(2000) : PNG)
  })
  return listen(t, server, host)
}
const [publicPort, privatePort] = [await serve('127.0.0.1'), await serve('127.0.0.2')]
const network = {
  resolve: async (name) => [{ family: 4, address: name === 'public.test' ? '127.0.0.1' : '127.0.0.2' }],
  isPublic: (address) => address === '127.0.0.1',
}
const site = `http://public.test:${publicPort}`

t.test('a public URL is fetched, through redirects, under the cap', async (t) => {
  const file = await fileFrom(`${site}/?to=/%E5%9B%BE`, to, network)
  t.match(file, { name: '图.png', mediaType: 'image/png' })
  t.same(readFileSync(new URL(file.url)), PNG)
  await t.rejects(fileFrom(`${site}/big`, to, network), { code: 'FILE_TOO_LARGE' })
})

t.test('a private address is refused, directly, by DNS and by redirect', async (t) => {
  const inside = [`http://127.0.0.2:${privatePort}/`, `http://inside.test:${privatePort}/`]
  for (const url of [...inside, ...inside.map((target) => `${site}/?to=${target}`)])
    await t.rejects(fileFrom(url, to, network), { code: 'URL_REFUSED' }, url)
  t.same(
    asked.filter((request) => request.startsWith('127.0.0.2')),
    [],
  )
})

t.test('which addresses are public', async (t) => {
  const privates = [
    '127.0.0.1',
    '10.0.0.1',
    '192.168.1.1',
    '169.254.0.1',
    '100.64.0.1',
    '0.0.0.0',
    '::1',
    '::ffff:10.0.0.1',
    'fd00::1',
    'fe80::1',
  ]
  t.same([...privates, '8.8.8.8'].filter(INTERNET.isPublic), ['8.8.8.8'])
})

t.test('send posts text and files to a chat, or starts a turn there', async (t) => {
  const gateway = await Gateway.start(t)
  const chat = await gateway.socket('ops')
  const send = (args, input) => gateway.home.cli(['send', ...args], { input })
  await send(['ws:ops'], 'from a pipe\n')
  await send(['ws:ops', '--file', `data:image/png;base64,${PNG.toString('base64')}`])
  await send(['ws:ops', '--prompt', 'echo from a hook'])
  await chat.frame(({ text }) => text === 'from a hook')
  t.match(chat.all('message'), [{ text: 'from a pipe' }, { files: [{ name: 'file.png' }] }, { text: 'from a hook' }])

  const mistakes = [
    [['nowhere:1', 'hi'], /is not a chat.*http, ws/],
    [['ws:ops'], /nothing to send/],
    [['ws:ops', '--file', 'missing'], /There is no file/],
    [['ws:ops', '--file', 'config.json'], /never sent/],
    [['ws:ops', '--file', `http://127.0.0.1:${publicPort}/`], /private address/],
  ]
  for (const [args, stderr] of mistakes) t.match(await send(args), { status: 1, stderr })
})
