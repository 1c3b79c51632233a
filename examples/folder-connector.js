// A connector whose platform is a folder. Move a file named USER.ANYTHING.txt into in/, and the answer appears in out/.
// docs/channels/writing-a-connector.md explains the contract.
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises'
import { isAbsolute, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { PlatformError } from 'tia-gateway'

const POLL_MS = 100
const MESSAGE_FILE = /^([\w-]+)\..*txt$/

/**
 * @param {string} inbox
 * @param {import('tia-gateway').ConnectorContext<unknown>} context
 */
async function takeIn(inbox, context) {
  for (const name of (await readdir(inbox)).sort()) {
    const user = MESSAGE_FILE.exec(name)?.[1]
    if (!user) continue
    const path = join(inbox, name)
    const [text, { mtimeMs }] = await Promise.all([readFile(path, 'utf8'), stat(path)])
    await context.receive([
      { id: `${name} ${mtimeMs}`, chat: user, sender: { id: user }, text: text.trim(), sentAt: Math.round(mtimeMs) },
    ])
    // Only now is it on the gateway's disk. After a crash just here it is read again, and recognised by its id.
    await rm(path)
  }
}

/** @type {import('tia-gateway').Platform<{ folder?: unknown }>} */
export default {
  async open(context) {
    const { folder } = context.settings
    if (typeof folder !== 'string' || !isAbsolute(folder)) {
      const remedy = `Set "folder" of channel "${context.channelId}" to an absolute path.`
      throw new PlatformError({ type: 'needs-operator' }, remedy)
    }
    const inbox = join(folder, 'in')
    const outbox = join(folder, 'out')

    return {
      account: folder,
      capabilities: {
        markup: 'markdown',
        maxText: { length: 10_000, unit: 'utf16' },
        pace: { chatMs: 200, groupMs: 200 },
      },

      async run() {
        for (const path of [inbox, outbox]) await mkdir(path, { recursive: true, mode: 0o700 })
        context.report('online')
        while (!context.signal.aborted) {
          await takeIn(inbox, context)
          await sleep(POLL_MS)
        }
      },

      async send(chat, { key, text }) {
        // Every attempt at a message has the same key, so a retry leaves no second file.
        const path = join(outbox, `${encodeURIComponent(chat)}.${key}`)
        await writeFile(`${path}.tmp`, text)
        await rename(`${path}.tmp`, `${path}.md`)
        return { messageId: key }
      },
    }
  },
}
