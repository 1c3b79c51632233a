import { once } from 'node:events'
import type { BinaryNode, proto, WAMessageKey } from '@whiskeysockets/baileys'
import { sendAsPictureOrFile } from '../../media/picture-or-file.js'
import {
  type ConnectorContext,
  type OutgoingFile,
  type OutgoingMessage,
  PlatformError,
  type Sent,
} from '../messaging/connector.js'
import type { Connection } from './connection.js'
import { refusal, sendFailure } from './failures.js'
import { type Media, PICTURES } from './media.js'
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
  const jid = jidOf(chat)
  if (!text.trim()) throw new PlatformError({ type: 'refused' }, 'WhatsApp takes no blank message.')
  return acknowledged(connection, key, deadlineMs, (messageId) =>
    // Left out, `linkPreview` would have the library fetch any URL that an agent writes.
    connection.socket.sendMessage(jid, { text: text.toWellFormed(), linkPreview: null }, { messageId }),
  )
}

/** `online` gives the connection of the moment, as a long upload may outlast one. */
export async function sendFile(
  online: () => Connection,
  media: Media,
  chat: string,
  file: OutgoingFile,
  deadlineMs: number,
): Promise<Sent> {
  const jid = jidOf(chat)
  return sendAsPictureOrFile(file, PICTURES, async (form) => {
    const message = await media.upload(online(), file, form)
    const connection = online()
    return acknowledged(connection, file.key, deadlineMs, (messageId) =>
      connection.socket.relayMessage(jid, message, { messageId }),
    )
  })
}

function jidOf(chat: string): string {
  const jid = normalizeUserId(chat)
  if (!CHAT_ID.test(jid)) throw new PlatformError({ type: 'refused' }, `"${chat}" is not a WhatsApp chat.`)
  return jid
}

async function acknowledged(
  connection: Connection,
  key: string,
  deadlineMs: number,
  write: (messageId: string) => Promise<unknown>,
): Promise<Sent> {
  const { socket } = connection
  const messageId = messageIdOf(key)

  // `write` resolves once the bytes are written, whatever the server makes of them.
  const [[ack]] = await connection
    .within(deadlineMs, (signal) =>
      Promise.all([once(socket.ws, `CB:ack,id:${messageId}`, { signal }) as Promise<[BinaryNode]>, write(messageId)]),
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
