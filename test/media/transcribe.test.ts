import { createServer } from 'node:http'
import { buffer } from 'node:stream/consumers'
import t from 'tap'
import { Gateway } from '../support/gateway.js'
import { listen } from '../support/loopback.js'
import { filePart } from '../support/samples.js'

const KEY = 'transcription-key-123'

/** Hears the bytes of a file as its words. */
const service = createServer(async (request, response) => {
  const form = await new Response(await buffer(request), { headers: request.headers }).formData()
  const text = await form.get('file').text()
  const fine =
    request.url === '/v1/audio/transcriptions' &&
    request.headers.authorization === `Bearer ${KEY}` &&
    form.get('model') === 'small'
  if (text === 'garble') return response.end('<html>a page of the proxy')
  return response.writeHead(fine && text !== 'noise' ? 200 : 500).end(JSON.stringify({ text }))
})
const port = await listen(t, service)

const start = (t, quirks, transcription) =>
  Gateway.start(t, (config, { home }) => {
    config.gateway.transcription = transcription
    config.protocol.agent = home.agent(quirks)
  })
const speak = (gateway, sound) => gateway.http.send('voice', { parts: [filePart('note.ogg', 'audio/ogg', sound)] })

t.test('voice becomes words; if that fails, the chat is told and the agent gets the sound', async (t) => {
  const gateway = await start(t, 'audio', {
    baseUrl: `http://127.0.0.1:${port}/v1/`,
    apiKey: KEY,
    model: 'small',
  })
  t.match(await (await speak(gateway, 'spoken words')).answer(), /^heard: spoken words\n\[Attached: .*\]$/)
  const failed = await speak(gateway, 'noise')
  t.match(await failed.answer(), /\]\n<audio>$/)
  t.match((await failed.chunk('data-notice')).data.text, /could not be transcribed \(the service answered 500\)/)

  await (await gateway.http.send('voice', '你好')).answer()
  const garbled = await speak(gateway, 'garble')
  t.match((await garbled.chunk('data-notice')).data.text, /^语音没能转成文字（无法读取转写服务的回复）/)
  await garbled.answer()
})

t.test('with no service and an agent that cannot hear, it is a path', async (t) => {
  t.match(await (await speak(await start(t), 'sound')).answer(), /^heard: \[Attached: .*note\.ogg \(audio\/ogg\)\]$/)
})
