import type { BinaryNode, GroupMetadata, WASocket } from '@whiskeysockets/baileys'

/** Each send to a group needs its members. This asks once, and again after the server has told of a change. */
export function cacheGroups(socket: WASocket): (jid: string) => Promise<GroupMetadata> {
  const known = new Map<string | undefined, GroupMetadata>()
  socket.ws.on('CB:notification,type:w:gp2', ({ attrs }: BinaryNode) => known.delete(attrs.from))
  return async (jid) => {
    const group = known.get(jid) ?? (await socket.groupMetadata(jid))
    known.set(jid, group)
    return group
  }
}
