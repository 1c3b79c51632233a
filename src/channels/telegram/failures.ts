import { TelegramError } from 'telegraf'
import { messageOf } from '../../base/errors.js'
import { type Failure, PlatformError } from '../messaging/connector.js'

/** Refusals that the connector can get around by itself. */
export type Obstacle =
  { type: 'unchanged' } | { type: 'message-gone' } | { type: 'no-drafts' } | { type: 'chat-moved'; to: number }

export class TelegramFailure extends PlatformError {
  readonly obstacle?: Obstacle

  constructor(failure: Failure, message: string, obstacle?: Obstacle) {
    super(failure, message)
    this.obstacle = obstacle
  }
}

export const obstacleOf = (error: unknown): Obstacle | undefined =>
  error instanceof TelegramFailure ? error.obstacle : undefined

export const TOKEN_REMEDY = 'Get the token from @BotFather, set it as "botToken", and start the gateway again.'

/** Sorts what a call threw. The original is left behind, since it holds the token and the text of the message. */
export function sortFailure(error: unknown, method: string, token: string): TelegramFailure {
  const sorted = (failure: Failure, message: string, obstacle?: Obstacle): TelegramFailure =>
    new TelegramFailure(failure, message.replaceAll(token, '<token>'), obstacle)

  if (!(error instanceof TelegramError && error.code)) {
    const remedy = 'Check the network, "proxy" and "apiBaseUrl".'
    return sorted({ type: 'retry' }, `Cannot reach Telegram: ${describeOutage(error)}. ${remedy}`)
  }

  const { code, description, parameters } = error
  const answer = `Telegram answered ${method} with ${code}: ${description}`
  const refused = (obstacle?: Obstacle): TelegramFailure => sorted({ type: 'refused' }, answer, obstacle)

  if (code >= 500) return sorted({ type: 'retry' }, `${answer}. This usually passes by itself.`)
  if (code === 401) return sorted({ type: 'needs-operator' }, `Telegram rejected the bot token. ${TOKEN_REMEDY}`)
  if (code === 404 && method === 'getMe') {
    return sorted({ type: 'needs-operator' }, `${answer}. Check "botToken" and "apiBaseUrl".`)
  }
  if (code === 409) return sorted({ type: 'retry' }, /webhook is active/.test(description) ? WEBHOOK : OTHER_POLLER)
  if (code === 429) {
    const seconds = parameters?.retry_after ?? 5
    return sorted({ type: 'rate-limited', retryAfterMs: seconds * 1000 }, `Telegram asked us to wait ${seconds} s.`)
  }
  // The bot was blocked, never started, or removed from the group. A message from there shows that this is over.
  if (code === 403) return sorted({ type: 'wait-for-user' }, answer)
  if (code === 413 || /file is too big/.test(description)) return sorted({ type: 'too-large' }, answer)
  if (BAD_MARKUP.test(description)) return sorted({ type: 'bad-markup' }, answer)
  if (/message is not modified/.test(description)) return refused({ type: 'unchanged' })
  if (MESSAGE_GONE.test(description)) return refused({ type: 'message-gone' })
  if (parameters?.migrate_to_chat_id) return refused({ type: 'chat-moved', to: parameters.migrate_to_chat_id })
  if (method === 'sendMessageDraft' && (code === 404 || /TEXTDRAFT_PEER_INVALID/.test(description))) {
    return refused({ type: 'no-drafts' })
  }
  return refused()
}

/** "text is too long" is about the bytes with their markup; the limit on what is shown has other words. */
const BAD_MARKUP = /can't parse entities|ENTITIES_TOO_LONG|text is too long/
const MESSAGE_GONE = /message to edit not found|message can't be edited|MESSAGE_ID_INVALID/

const OTHER_POLLER = 'Another program is receiving with this bot token. Stop it, or give this gateway a bot of its own.'
// We do not delete the webhook ourselves: that would cut off whatever service owns it.
const WEBHOOK =
  'This bot has a webhook, so Telegram sends its messages elsewhere. Give this gateway a bot of its own, ' +
  'or remove the webhook by opening https://api.telegram.org/bot<token>/deleteWebhook.'

function describeOutage(error: unknown): string {
  const message = messageOf(error)
  // The JSON parser's message quotes the body, and an error page may repeat the path with the token in it.
  if (error instanceof TelegramError || /invalid json/.test(message)) return 'the answer is not from a Bot API server'
  // The HTTP client names the address first, and the cause after it.
  return message.replace(/^.*\/bot\S+ (failed, reason: )?/, '')
}
