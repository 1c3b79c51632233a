// Sending and typing. What the server accepts is kept apart from what a phone shows.

import { createFaults } from '../faults.js'
import { fileContent } from '../files.js'
import { display } from '../markdown.js'

const PREPARE_FAILED = { ret: -2, errmsg: 'prepare failed' }
const SENDS_PER_USER_MESSAGE = 10
const HOUR_MS = 3_600_000
const WINDOW_MS = 24 * HOUR_MS
const MAX_TEXT_BYTES = 16_384

/** For each way in which a send can go wrong: the answer, and whether the phone shows the message all the same. */
const FAULTS = {
  'server-error': { answer: 502 },
  refuse: { answer: { ret: -1, errmsg: 'invalid request' } },
  'lose-answer': { answer: 'hang-up', shown: true },
  'unconfirmed-yet-shown': { answer: {}, shown: true },
  'unconfirmed-and-dropped': { answer: { ret: 0 } },
}

export function createPhones(world, cdn) {
  const phones = new Map()
  const idsByClientId = new Map()
  const ticketOwners = new Map()
  const faults = createFaults('WeChat', FAULTS)

  function phoneOf(user) {
    if (!phones.has(user)) phones.set(user, { shown: [], typing: false, attempts: [], silencedUntil: 0 })
    return phones.get(user)
  }

  function isSilenced(phone) {
    const now = world.now()
    phone.attempts = [...phone.attempts.filter((time) => now - time < 1000), now]
    const silenced = world.switches.burstPenalty && (phone.attempts.length >= 3 || now < phone.silencedUntil)
    if (silenced) phone.silencedUntil = now + HOUR_MS
    return silenced
  }

  function isAllowed(msg, chat, text) {
    const validTokens = chat?.contextTokens.slice(world.switches.onlyNewestContextToken ? -1 : 0)
    return (
      validTokens?.includes(msg.context_token) &&
      chat.sends < SENDS_PER_USER_MESSAGE &&
      world.now() - chat.wroteAt < WINDOW_MS &&
      msg.item_list?.length === 1 &&
      Buffer.byteLength(text) <= MAX_TEXT_BYTES
    )
  }

  function accept(msg, text) {
    if (idsByClientId.has(msg.client_id)) return { message_id: idsByClientId.get(msg.client_id) }
    const chat = world.bot.chats.get(msg.to_user_id)
    const phone = phoneOf(msg.to_user_id)
    if (isSilenced(phone) || !isAllowed(msg, chat, text)) return PREPARE_FAILED
    chat.sends++
    const id = world.nextId()
    idsByClientId.set(msg.client_id, id)
    const file = cdn.fileIn(msg.item_list[0])
    if (file || msg.item_list[0].type === 1) {
      const content = file ? fileContent(file) : display(text)
      const entry = { id: String(id), ...content, buttons: [] }
      phone.shown.push(entry)
      world.events.emit('shown', entry, msg.to_user_id)
    }
    return { message_id: id }
  }

  function sendmessage(call) {
    const { msg } = call.body
    const text = msg.item_list?.[0]?.text_item?.text ?? ''
    world.demand(msg.client_id, 'a send without client_id')
    world.demand(msg.message_type === 2 && msg.message_state === 2, 'a send whose type or state is not 2')
    world.demand(text.isWellFormed(), 'a send with a lone surrogate')
    world.demand(msg.item_list?.[0]?.type !== 1 || text.trim(), 'a send of blank text')
    const fault = faults.take(msg.to_user_id)?.effect
    const answer = (!fault || fault.shown) && accept(msg, text)
    call.answer(fault?.answer ?? answer)
  }

  function getconfig(call) {
    if (!call.body.ilink_user_id) return call.answer({ ret: -2, errmsg: 'ilink_user_id required' })
    const ticket = world.secret('ticket')
    ticketOwners.set(ticket, call.body.ilink_user_id)
    call.answer({ ret: 0, typing_ticket: ticket })
  }

  function sendtyping(call) {
    const { ilink_user_id: user, typing_ticket: ticket, status } = call.body
    world.demand(status === 1 || status === 2, `typing status ${status}`)
    if (!user || ticketOwners.get(ticket) !== user) return call.answer({ ret: -2 })
    phoneOf(user).typing = status === 1
    call.answer({ ret: 0 })
  }

  return {
    endpoints: { sendmessage, getconfig, sendtyping },
    shown: (user) => [...phoneOf(user).shown],
    typing: (user) => phoneOf(user).typing,
    expireTickets: () => ticketOwners.clear(),
    failSends: (kind, count = 1, user = undefined) => faults.plan((to) => !user || to === user, kind, { count }),
  }
}
