// Files and long Markdown.
import assert from 'node:assert/strict'
import { render } from '../../src/markup/index.js'
import { TOKEN } from '../../test/support/gateway.js'
import { PLATFORMS } from '../../test/support/platforms.js'
import { attachedTo } from '../../test/support/samples.js'
import { bytes, markdown } from '../inputs.js'
import { median, peakMb, range, residentMb, timed, timesOf } from '../measure.js'
import { watchFromOutside } from '../witness.js'
import { startStage } from './messaging.js'

/** A tenth of what each platform moves both ways, in megabytes. */
const FILE_MB = { telegram: 2, lark: 2.9, wechat: 10, whatsapp: 10 }

const files = Object.keys(PLATFORMS).map((name) => ({
  name: `${name}: a file of this many MB, in and out`,
  size: FILE_MB[name],
  async run(scope, size) {
    const stage = await startStage(scope, name, (config) =>
      config.channels.push({ type: 'websocket', id: 'ws', token: TOKEN }),
    )
    const { pid } = stage.gateway.process
    const [phone, content] = [stage.phone(), bytes(size * 1e6)]
    await phone.ask('echo warm')
    const witness = await watchFromOutside(scope, stage.gateway)
    const [quietLag, idle] = [await witness.lagOver(2000), residentMb(pid)]

    let ms
    const peak = await peakMb(pid, async () => {
      ms = await timed(async () => {
        await phone.write('echo fetched', { files: [{ kind: 'file', name: 'big.bin', bytes: content }] })
        await phone.sees('fetched')
        await phone.write(`/file-send ${attachedTo(stage.home.prompts().join())[0].path}`)
        await phone.file('big.bin')
      })
    })
    const lag = await witness.lagOver(0)
    assert.ok((await phone.file('big.bin')).bytes.equals(content))
    return { 'ms a MB': ms / size, 'added MB': peak - idle, 'added lag p99 ms': lag - quietLag }
  },
}))

/** In order. Markup may add words of its own, and drop the short name of a code's language. */
function assertKeepsWords(shown, source) {
  let at = 0
  for (const word of source.replace(/\(https:.*?\)/g, '').match(/[a-z]{3,}/g)) {
    at = shown.indexOf(word, at) + 1
    assert.ok(at, `"${word}" is missing`)
  }
}

const markups = ['telegram-html', 'wechat-markdown', 'lark-markdown', 'whatsapp'].map((markup) => ({
  name: `${markup}: kB of Markdown`,
  size: 100,
  async run(_scope, size) {
    const text = markdown(size * 1000)
    const once = () => render([{ type: 'markdown', text }], { markup, maxText: { length: 4000, unit: 'utf16' } })
    const shown = once().map((part) => part.text)
    assertKeepsWords(shown.join('\n'), text)
    return { 'ms a kB': median(await timesOf(range(7), once)) / size }
  },
}))

export default [...files, ...markups]
