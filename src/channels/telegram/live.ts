// Shows an answer while it grows: as a draft in a private chat, elsewhere as a message that is edited.
import { createHash } from 'node:crypto'
import type { LiveFrame } from '../messaging/connector.js'
import type { Call } from './api.js'
import { destinationOf, isPrivate } from './chats.js'
import { obstacleOf } from './failures.js'
import { put } from './outgoing.js'

/** Stands between the answer and the progress under it. */
export const PROGRESS_GAP = '\n\n'

/** The handle of a draft. Any other handle is the id of a message. */
const DRAFT = 'draft'

/** A draft is no message, and needs no replacing: it vanishes when one is sent. */
export const messageBehind = (handle: string | undefined): string | undefined => (handle === DRAFT ? undefined : handle)

export function createLiveView(call: Call): (chat: string, frame: LiveFrame) => Promise<string> {
  let serverHasDrafts = true

  return async (chat, frame) => {
    const to = destinationOf(chat)
    const text = [frame.text, frame.progress].filter((part) => part.trim()).join(PROGRESS_GAP)
    const message = messageBehind(frame.handle)
    if (serverHasDrafts && isPrivate(to) && !message) {
      try {
        await call('sendMessageDraft', { ...to, draft_id: draftIdOf(frame.key), text, parse_mode: 'HTML' })
        return DRAFT
      } catch (error) {
        if (obstacleOf(error)?.type !== 'no-drafts') throw error
        serverHasDrafts = false
      }
    }
    // Unlike a draft, a message cannot be empty.
    return put(call, to, { text: text || '…' }, message)
  }
}

/** Never zero, and the same for every frame, also after a restart. */
const draftIdOf = (key: string): number => createHash('sha256').update(key).digest().readUIntBE(0, 3) + 1
