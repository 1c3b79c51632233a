import type { Tables } from '../../store/store.js'
import type { OldChat } from './old-files.js'

/** A chat that we have already stays as it is, and only gains the old session if it has none with that agent. */
export function importChats({ bindings, chatList, history }: Tables, chats: OldChat[]): void {
  const longestPast = new Map<number, number>()
  for (const { chat, session, label, createdAt, updatedAt, messages } of chats) {
    const known = bindings.find(chat)?.conversation
    if (known) {
      const isFree = session && !bindings.conversationOf(session) && !bindings.sessionOf(known, session.scope)
      if (isFree) bindings.saveSession(known, session)
      continue
    }
    const conversation = bindings.bind(chat, session)
    chatList.backdate(chat, label, createdAt, updatedAt)
    // Chats that share a session share its past.
    if (messages.length <= (longestPast.get(conversation) ?? 0)) continue
    longestPast.set(conversation, messages.length)
    history.savePrologue(conversation, messages)
  }
}
