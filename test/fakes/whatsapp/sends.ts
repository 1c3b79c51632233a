// What the gateway sends, and what the phones make of it.

import { getBinaryNodeChild, getBinaryNodeChildren, isJidGroup } from '@whiskeysockets/baileys'
import { createFaults } from '../faults.js'
import { fileContent } from '../files.js'
import { display } from './display.js'
import { node } from './nodes.js'
import { lidOf, personAt } from './phones.js'

const MAX_TEXT_LENGTH = 65_536

/** Those without an `error` reach the phone. */
const FAULTS = {
  'server-error': { error: '500' },
  refuse: { error: '479' },
  'rate-limit': { error: '429' },
  restricted: { error: '463' },
  'lose-answer': { instead: (link) => link.close() },
  'withhold-ack': { instead: () => {} },
  /** The server takes it, but the phone cannot decrypt it until `askAgain`. */
  undecryptable: { garbled: true },
}

export function createSends(world, { devices, groups, media, mailbox }) {
  /** By chat and id: a phone shows each id once. */
  const chats = new Map()
  const typing = new Set()
  const faults = createFaults('WhatsApp', FAULTS)
  const sendIds = []

  const chatAt = (jid) => (isJidGroup(jid) ? jid : personAt(jid))
  const shownIn = (chat) => chats.get(chat) ?? chats.set(chat, new Map()).get(chat)

  async function askAgain(chat, id, reader = chat) {
    const keys = await world.phoneOf(reader).bundle()
    const route = isJidGroup(chat) ? { from: chat, participant: lidOf(reader) } : { from: lidOf(reader) }
    const content = [node('retry', { count: '1', id }), keys[0], node('keys', {}, keys.slice(1))]
    devices.current().link.send(node('receipt', { id, type: 'retry', ...route }, content))
  }

  /** What one phone can decrypt of a stanza: first the part for it alone, then the part for all. */
  async function readAs(reader, device, stanza) {
    const own = getBinaryNodeChildren(getBinaryNodeChild(stanza, 'participants'), 'to')
      .filter(({ attrs }) => personAt(attrs.jid) === reader)
      .flatMap(({ content }) => content)
    let message
    for (const enc of [...own, ...getBinaryNodeChildren(stanza, 'enc')]) {
      message = await world
        .phoneOf(reader)
        .open(device, enc, stanza.attrs.to)
        .catch(() => undefined)
    }
    const file = message && (await media.fileIn(message))
    if (file) return fileContent(file)
    const text = message?.conversation || message?.extendedTextMessage?.text
    if (!text) return undefined
    world.demand(text.trim() && text.length <= MAX_TEXT_LENGTH, 'a text that is blank or too long')
    return display(text)
  }

  function show(chat, id, content) {
    if (shownIn(chat).has(id)) return
    const entry = { id, ...content, buttons: [] }
    shownIn(chat).set(id, entry)
    typing.delete(chat)
    world.events.emit('shown', entry, chat)
  }

  async function deliver(device, chat, stanza) {
    const { id, participant } = stanza.attrs
    const everyone = isJidGroup(chat) ? groups.membersOf(chat).filter((user) => user !== world.account) : [chat]
    for (const reader of participant ? [personAt(participant)] : everyone) {
      const content = await readAs(reader, device, stanza)
      if (content) show(chat, id, content)
      else {
        world.undecrypted.push({ id, reader })
        await askAgain(chat, id, reader)
      }
    }
  }

  return {
    sendIds,
    askAgain: (user, id) => world.inTurn(() => askAgain(user, id)),
    shown: (chat) => [...shownIn(chat).values()],
    typing: (chat) => typing.has(chat),

    failSends: (kind, count = 1, user = undefined) => faults.plan((to) => !user || to === user, kind, { count }),

    async takeMessage(link, stanza) {
      const { id, to, category } = stanza.attrs
      const acknowledge = (error) => link.send(node('ack', { class: 'message', id, from: to, error }))
      if (category === 'peer') return mailbox.takePeerMessage(link, stanza).then(() => acknowledge())
      world.demand(/^3EB0[\dA-F]{18}$/.test(id), `the message id ${id} has an unusual shape`)
      sendIds.push(id)
      const chat = chatAt(to)
      const { error, instead, garbled } = faults.take(chat)?.effect ?? {}
      if (!error && !garbled) await deliver(link.device, chat, stanza)
      return instead ? instead(link) : acknowledge(error)
    },

    takeChatState(_link, { attrs, content: [state] }) {
      typing[state.tag === 'composing' ? 'add' : 'delete'](chatAt(attrs.to))
    },
  }
}
