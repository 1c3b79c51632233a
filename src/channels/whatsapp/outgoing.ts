import { once } from 'node:events'
import type { BinaryNode, proto, WAMessageKey } from '@whiskeysockets/baileys'
import { type ConnectorContext, type OutgoingMessage, PlatformError, type Sent } from '../messaging/connector.js'
import type { Connection } from './connection.js'
import { refusal, sendFailure } from './failures.js'
import { isOurMessageId, messageIdOf } from './message-ids.js'
import type { People } from './people.js'
import { normalizeUserId } from './user-ids.js'

const CHAT_ID = /^[\d-]+@(s\.whatsapp\.net|lid|g\.us)$/

export async function send(
  connection: Connection,
  chat: string,
  { key, text }: OutgoingMessage,
  deadlineMs: number,
): Promise<Sent> {
  const jid = normalizeUserId(chat)
  if (!CHAT_ID.test(jid)) throw new PlatformError({ type: 'refused' }, `"${chat}" is not a WhatsApp chat.`)
  if (!text.trim()) throw new PlatformError({ type: 'refused' }, 'WhatsApp takes no blank message.')
  const { socket } = connection
  const messageId = messageIdOf(key)

  // `sendMessage` resolves once the bytes are written, whatever the server makes of them.
  const [[ack]] = await connection
    .within(deadlineMs, (signal) =>
      Promise.all([
        once(socket.ws, `CB:ack,id:${messageId}`, { signal }) as Promise<[BinaryNode]>,
        // Left out, `linkPreview` would have the library fetch any URL that an agent writes.
        socket.sendMessage(jid, { text: text.toWellFormed(), linkPreview: null }, { messageId }),
      ]),
    )
    .catch((error: unknown) => Promise.reject(sendFailure(error)))
  if (ack.attrs.error) throw refusal(Number(ack.attrs.error))
  return { messageId }
}

/** A message of ours, for a phone that could not decrypt it and asks for it again. */
export async function recallSent(
  { remoteJid, id }: WAMessageKey,
  people: People,
  context: Pick<ConnectorContext<unknown>, 'recall'>,
): Promise<proto.IMessage | undefined> {
  if (!remoteJid || !id || !isOurMessageId(id)) return undefined
  const text = await context.recall(await people.chatOf(remoteJid), id)
  return text ? { conversation: text } : undefined
}
