import { createDraft, deleteDraft, listSessions, renameSession, type Session } from '../gateway/api.js'
import { preferences, unusedChatId } from '../preferences.js'
import { Store } from '../store.js'

export const sessions = new Store<{ list?: Session[]; problem?: string }>({})

/** Listing asks the agent and can be slow, so its result may be out of date when it comes. */
let latestChange = 0

function show(list: Session[]): void {
  latestChange++
  sessions.update({ list, problem: undefined })
}

const listed = (): Session[] => sessions.get().list ?? []
const report = (error: Error): void => sessions.update({ problem: error.message })

export function refreshSessions(): void {
  const change = ++latestChange
  // The chat tells of an outage, and the next turn brings the list up to date.
  listSessions().then(
    (list) => change === latestChange && show(list),
    () => {},
  )
}

export function startSession(): void {
  createDraft().then((draft) => {
    show([draft, ...listed()])
    preferences.update({ activeChatId: draft.chatId })
    refreshSessions()
  }, report)
}

export function rename(chatId: string, label: string): void {
  renameSession(chatId, label).then(
    (renamed) => show(listed().map((session) => (session.chatId === chatId ? renamed : session))),
    report,
  )
}

export function removeDraft(chatId: string): void {
  deleteDraft(chatId).then(() => {
    show(listed().filter((session) => session.chatId !== chatId))
    if (preferences.get().activeChatId !== chatId) return
    preferences.update({ activeChatId: listed()[0]?.chatId ?? unusedChatId() })
  }, report)
}
