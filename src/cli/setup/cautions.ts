import { phrases } from '../../chat/phrases/index.js'
import type { AgentSettings } from '../../protocols/settings.js'

/** What to know of an agent before relying on it. */
export const cautionsAbout = ({ asks, nodeAdvice }: AgentSettings): string[] =>
  [asks && phrases.en.status.asks[asks], nodeAdvice].filter((caution) => caution !== undefined)
