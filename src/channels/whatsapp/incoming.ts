import {
  isJidBroadcast,
  isJidGroup,
  isJidNewsletter,
  jidNormalizedUser,
  toNumber,
  type WAMessage,
} from '@whiskeysockets/baileys'
import type { ConnectorContext, IncomingMessage } from '../messaging/connector.js'
import { isMenuCommand } from '../messaging/menu-commands.js'
import { type Content, readContent, VIEW_ONCE } from './content.js'
import { isOurMessageId } from './message-ids.js'
import type { People } from './people.js'

type Context = Pick<ConnectorContext<unknown>, 'commands' | 'recall'>

/** Gives nothing for what is not meant for the gateway. */
export async function readMessage(
  { key, message, pushName, messageTimestamp }: WAMessage,
  people: People,
  context: Context,
): Promise<IncomingMessage | undefined> {
  const { id, remoteJid: place } = key
  if (!id || !place || isJidBroadcast(place) || isJidNewsletter(place)) return undefined
  // All that the owner types on the phone comes here too, in whichever chat.
  if (key.fromMe && (!people.isUs(place) || isOurMessageId(id))) return undefined
  const content = readContent(message, key) ?? (key.isViewOnce ? VIEW_ONCE : undefined)
  if (!content) return undefined

  const inGroup = isJidGroup(place)
  const [author, alternate] = inGroup ? [key.participant, key.participantAlt] : [place, key.remoteJidAlt]
  if (!author) return undefined
  const chat = await people.chatOf(place, alternate)
  const sender = await people.identify(author, alternate)
  return {
    // Senders choose their ids, so in a group one could take another's.
    id: inGroup ? `${id}/${jidNormalizedUser(author)}` : id,
    // The phone's copy may name the author in the other form.
    fingerprint: inGroup ? `${id}/${sender.id}` : undefined,
    chat,
    sender: { ...sender, name: pushName || undefined },
    text: withoutOurMention(content, people),
    sentAt: toNumber(messageTimestamp) * 1000 || Date.now(),
    group: inGroup ? { addressed: isAddressed(content, people, context) } : undefined,
    quote: await readQuote(content, chat, context),
    attachments: content.attachments,
  }
}

const ourMentions = ({ contextInfo }: Content, people: People): string[] =>
  contextInfo?.mentionedJid?.filter((jid) => people.isUs(jid)) ?? []

function isAddressed(content: Content, people: People, { commands }: Context): boolean {
  return (
    ourMentions(content, people).length > 0 ||
    people.isUs(content.contextInfo?.participant) ||
    isMenuCommand(content.text, commands)
  )
}

/** In the text, a mention is an at sign and the digits of the JID. */
function withoutOurMention(content: Content, people: People): string {
  const ours = ourMentions(content, people).map((jid) => /^\d+/.exec(jid)?.[0])
  if (ours.length === 0) return content.text
  return content.text.replace(/@(\d+) ?/g, (mention, digits) => (ours.includes(digits) ? '' : mention)).trim()
}

async function readQuote({ contextInfo }: Content, chat: string, context: Context): Promise<string | undefined> {
  const quoted = readContent(contextInfo?.quotedMessage)
  const attachments = quoted?.attachments.map(({ kind, name }) => (name ? `[${kind}: ${name}]` : `[${kind}]`)) ?? []
  const shown = [...attachments, quoted?.text].filter(Boolean).join(' ')
  if (shown || !contextInfo?.stanzaId) return shown || undefined
  // A lost quote must not hold the message back.
  return context.recall(chat, contextInfo.stanzaId).catch(() => undefined)
}
