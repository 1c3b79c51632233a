import type { Capabilities, Connector, ConnectorContext, Platform } from '../messaging/connector.js'
import { createCaller, keepToken } from './api.js'
import { createHandlers } from './events.js'
import { createFiles, MAX_FILE_BYTES } from './files.js'
import { createRequest } from './http.js'
import { createLiveView } from './live.js'
import { bodyOf, createPoster } from './outgoing.js'
import { createQuestions } from './questions.js'
import { keepConnected } from './reconnect.js'
import type { LarkSettings } from './settings.js'
import { listen } from './socket.js'
import { TIMING, type Timing } from './timing.js'

const capabilities: Capabilities = {
  markup: 'lark-markdown',
  // A request may have 30 KB. The rest is for the card around the text, and its buttons.
  maxText: { length: 26_000, unit: 'utf8' },
  // Lark takes five messages a second in a chat, shared among the bots of a group, and 1000 a minute in all.
  pace: { chatMs: 300, groupMs: 500, overallPerSecond: 15 },
  live: { chatMs: 500, groupMs: 500 },
  buttons: true,
  maxFileBytes: MAX_FILE_BYTES,
}

export async function open(context: ConnectorContext<LarkSettings>, timing: Timing = TIMING): Promise<Connector> {
  const request = createRequest(context, timing.callMs)
  const withToken = keepToken(context, request)
  const call = createCaller(withToken, request)
  const poster = createPoster(call)
  const live = createLiveView(call, poster)
  const questions = createQuestions(context, call)

  const askWhoWeAre = (): Promise<{ bot: { open_id: string; app_name?: string } }> => call('GET', 'bot/v3/info')

  async function connect(): Promise<void> {
    const { bot } = await askWhoWeAre()
    const handlers = createHandlers(context, { openId: bot.open_id, wrote: poster.isOurs }, questions)
    await listen(context, request, handlers, timing)
  }

  return {
    capabilities,
    account: context.settings.appId,
    verify: async () => (await askWhoWeAre()).bot.app_name ?? context.settings.appId,
    run: () => keepConnected(context, connect, timing),
    paceKeyOf: (chat) => chat.replace(/:.*/, ''),
    ...createFiles(context, withToken, poster, timing.silenceMs),
    showLive: live.show,
    closeQuestion: questions.close,
    async send(chat, message) {
      const replaced = await live.finish(chat, message)
      return { messageId: replaced ?? (await poster.post(chat, bodyOf(chat, message), message.key)) }
    },
    async markReceived(_chat, messageId) {
      await call('POST', `im/v1/messages/${messageId}/reactions`, { reaction_type: { emoji_type: 'Get' } })
    },
  }
}

export default { open } satisfies Platform<LarkSettings>
