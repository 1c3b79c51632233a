import {
  type Capabilities,
  type Connector,
  type ConnectorContext,
  type Platform,
  PlatformError,
} from '../messaging/connector.js'
import { createCaller } from './api.js'
import { destinationOf } from './chats.js'
import { TOKEN_REMEDY } from './failures.js'
import { createFiles, MAX_FILE_BYTES } from './files.js'
import { createLiveView, messageBehind, PROGRESS_GAP } from './live.js'
import { edit, put } from './outgoing.js'
import { poll } from './polling.js'
import type { TelegramSettings } from './settings.js'
import { TIMING, type Timing } from './timing.js'

/** Telegram takes about one message a second in a chat, 20 a minute in a group and 30 a second in all. */
const CHAT_PACE = { chatMs: 1000, groupMs: 3100 }

const capabilities: Capabilities = {
  markup: 'telegram-html',
  maxText: { length: 4096 - PROGRESS_GAP.length, unit: 'utf16' },
  pace: { ...CHAT_PACE, overallPerSecond: 25 },
  // Of a group's 20 edits a minute, frames leave two for the finished answer and for closing a question.
  // A draft fades after 30 s, and the typing sign after 5 s.
  live: { ...CHAT_PACE, groupMs: 3400, refreshMs: 20_000 },
  typing: { repeatMs: 4000 },
  buttons: true,
  maxFileBytes: MAX_FILE_BYTES,
  pasteCutLength: 3800,
}

export async function open(context: ConnectorContext<TelegramSettings>, timing: Timing = TIMING): Promise<Connector> {
  const [, botId] = /^(\d+):[\w-]+$/.exec(context.settings.botToken) ?? []
  if (!botId) {
    throw new PlatformError({ type: 'needs-operator' }, `A bot token looks like 123456:ABC-def. ${TOKEN_REMEDY}`)
  }
  const call = createCaller(context, timing.callMs)

  return {
    capabilities,
    account: botId,
    verify: async () => `@${(await call('getMe', {})).username}`,
    run: () => poll(context, call, timing),
    paceKeyOf: (chat) => chat.replace(/:.*/, ''),
    ...createFiles(context, call, timing.silenceMs),
    showLive: createLiveView(call),
    async send(chat, message) {
      return { messageId: await put(call, destinationOf(chat), message, messageBehind(message.replaces)) }
    },
    async closeQuestion(chat, messageId, text) {
      await edit(call, destinationOf(chat), { text }, messageId)
    },
    async setTyping(chat, typing) {
      // There is no call that takes the sign away.
      if (typing) await call('sendChatAction', { ...destinationOf(chat), action: 'typing' })
    },
  }
}

export default { open } satisfies Platform<TelegramSettings>
