// A message that reached only the account's phone, which passes it on when it is asked to.
import { normalizeMessageContent, proto, type WAMessage, type WAMessageKey } from '@whiskeysockets/baileys'

export const requestFor = ({
  remoteJid,
  fromMe,
  id,
  participant,
}: WAMessageKey): proto.Message.IPeerDataOperationRequestMessage => ({
  peerDataOperationRequestType: proto.Message.PeerDataOperationRequestType.PLACEHOLDER_MESSAGE_RESEND,
  placeholderMessageResendRequest: [{ messageKey: { remoteJid, fromMe, id, participant } }],
})

/** Only from our own account: what is inside may name any sender. */
export function passedOnIn({ key, message }: WAMessage): WAMessage[] {
  if (!key.fromMe) return []
  const response = normalizeMessageContent(message)?.protocolMessage?.peerDataOperationRequestResponseMessage
  return (response?.peerDataOperationResult ?? []).flatMap(({ placeholderMessageResendResponse }) => {
    const bytes = placeholderMessageResendResponse?.webMessageInfoBytes
    if (!bytes) return []
    const copy = proto.WebMessageInfo.decode(bytes)
    // In a group, the phone names the author beside the key or in it.
    return { ...copy, key: { ...copy.key, participant: copy.participant || copy.key?.participant } }
  })
}
