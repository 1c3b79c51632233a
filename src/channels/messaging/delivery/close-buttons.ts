import { shorten } from '../../../base/text.js'
import { render } from '../../../markup/index.js'
import type { Send } from '../../../store/ledger.js'
import { textBlocks } from './compose.js'
import type { Route } from './route.js'
import { noteSideFailure } from './side-calls.js'

const MAX_ASKED_LENGTH = 1000

/** Puts the verdict in place of a question's buttons. It is tried once, outside the ledger. */
export function closeButtons(route: Route, question: Send, verdict: string): void {
  const { line, localId, clock } = route
  const { buttons, messageId, plain } = question
  if (!buttons || !messageId || !line.online || clock.isBlocked) return
  const optionsAt = Math.max(0, plain.lastIndexOf('\n1. '))
  const asked = shorten(plain.slice(0, optionsAt).trim(), MAX_ASKED_LENGTH)
  const [closed] = render(textBlocks(`${asked}\n\n${verdict}`), line.connector.capabilities)
  // Buttons that stay do no harm: each names its question.
  line.connector.closeQuestion?.(localId, messageId, closed?.text ?? '').catch((error) => noteSideFailure(route, error))
}
