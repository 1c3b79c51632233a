// Answers to the client's `iq` stanzas.
import { getAllBinaryNodeChildren, getBinaryNodeChild, isPnUser } from '@whiskeysockets/baileys'
import { node, SERVER } from './nodes.js'
import { lidOf } from './phones.js'

export function createQueries(world, { devices, pairing, groups, mailbox, media }) {
  const listing = ({ attrs: { jid } }) =>
    node('user', { jid }, [
      node('devices', {}, [node('device-list', {}, [node('device', { id: '0' })])]),
      ...(isPnUser(jid) ? [node('lid', { val: lidOf(jid) })] : []),
    ])
  const keysOf = async ({ attrs: { jid } }) => node('user', { jid }, await world.phoneOf(jid).bundle())

  /** By the tag of the first child. Each gives the child of its result, if that has one. */
  const answers = {
    count: ({ device }) => node('count', { value: String(device.preKeys.length) }),
    registration: ({ device }, _, iq) => devices.takePreKeys(device, iq),
    digest: () => node('digest'),
    key: async (_, { content }) => node('list', {}, await Promise.all(content.map(keysOf))),
    usync: (_, query) => node('usync', {}, [node('list', {}, getBinaryNodeChild(query, 'list').content.map(listing))]),
    query: (_link, _query, { attrs }) => (attrs.xmlns === 'w:g2' ? groups.describe(attrs.to) : undefined),
    media_conn: media.offer,
    active: mailbox.activate,
    link_code_companion_reg: pairing.takeCodeRequest,
    'remove-companion-device': () => void world.demand(false, 'the client unlinked itself'),
  }

  return async (link, iq) => {
    const [request] = getAllBinaryNodeChildren(iq)
    if (request?.tag === 'pair-device-sign') return link.close(515)
    if (iq.attrs.type === 'result') return
    const answer = await answers[request?.tag]?.(link, request, iq)
    link.send(node('iq', { from: SERVER, id: iq.attrs.id, type: 'result' }, answer && [answer]))
  }
}
