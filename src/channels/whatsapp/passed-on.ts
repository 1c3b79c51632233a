// A message that reached only the account's phone, which passes it on when it is asked to.
import {
  type BinaryNode,
  getBinaryNodeChild,
  normalizeMessageContent,
  proto,
  type WAMessage,
  type WAMessageKey,
} from '@whiskeysockets/baileys'
import type { People } from './people.js'

/** What a stanza without content stands for. The phone keeps one to itself that is, say, `bot_unavailable_fanout`. */
export function missingIn(stanza: BinaryNode): 'view-once' | 'only-on-phone' | undefined {
  const reason = getBinaryNodeChild(stanza, 'unavailable')?.attrs.type
  if (reason === 'view_once') return 'view-once'
  const hasContent = getBinaryNodeChild(stanza, 'enc') ?? getBinaryNodeChild(stanza, 'plaintext')
  return hasContent || reason?.endsWith('_fanout') ? undefined : 'only-on-phone'
}

export function requestFor(key: WAMessageKey): proto.Message.IPeerDataOperationRequestMessage {
  const { remoteJid, fromMe, id, participant } = key
  return {
    peerDataOperationRequestType: proto.Message.PeerDataOperationRequestType.PLACEHOLDER_MESSAGE_RESEND,
    placeholderMessageResendRequest: [{ messageKey: { remoteJid, fromMe, id, participant } }],
  }
}

/** Only from our own account, as what is inside may name any sender. The library's `fromMe` goes by digits alone. */
export function passedOnIn({ key, message }: WAMessage, people: People): WAMessage[] {
  if (!key.fromMe || !people.isUs(key.remoteJid)) return []
  const response = normalizeMessageContent(message)?.protocolMessage?.peerDataOperationRequestResponseMessage
  return (response?.peerDataOperationResult ?? []).flatMap(
    (result) => readCopy(result.placeholderMessageResendResponse?.webMessageInfoBytes) ?? [],
  )
}

function readCopy(bytes: Uint8Array | null | undefined): WAMessage | undefined {
  if (!bytes) return undefined
  try {
    const copy = proto.WebMessageInfo.decode(bytes)
    // In a group, the phone names the author beside the key or in it.
    return { ...copy, key: { ...copy.key, participant: copy.participant || copy.key?.participant } }
  } catch {
    // A damaged copy must not cost those beside it.
    return undefined
  }
}
