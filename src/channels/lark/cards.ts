// What our messages look like, in Lark's card JSON 2.0.
import type { LiveFrame, OutgoingMessage } from '../messaging/connector.js'

export type Content = Pick<OutgoingMessage, 'text' | 'plain' | 'buttons'>

/** Comes back with a press, which by itself does not say what thread it was made in. */
export interface ButtonValue {
  chat: string
  value: string
}

/** The id of the element of a live card that the answer streams into. */
export const ANSWER = 'answer'

export function finishedCard(chat: string, { text, plain, buttons = [] }: Content): object {
  const words = plain ? { tag: 'div', text: plainText(text) } : markdown(text)
  return card(false, [words, ...buttons.map(({ label, value }) => button(label, { chat, value }))])
}

export function liveCard({ text, progress }: LiveFrame): object {
  const answer = { ...markdown(answerSoFar(text)), element_id: ANSWER }
  return card(true, progress.trim() ? [answer, folded(progress)] : [answer])
}

/** Lark refuses to stream an empty text. */
export const answerSoFar = (text: string): string => (text.trim() ? text : '…')

const card = (streaming: boolean, elements: object[]): object => ({
  schema: '2.0',
  // Without `update_multi` a card cannot be changed once it is sent.
  config: { update_multi: true, streaming_mode: streaming },
  body: { elements },
})

const markdown = (content: string): object => ({ tag: 'markdown', content })
const plainText = (content: string): object => ({ tag: 'plain_text', content })

const button = (label: string, value: ButtonValue): object => ({
  tag: 'button',
  text: plainText(label),
  behaviors: [{ type: 'callback', value }],
})

const folded = (progress: string): object => ({
  tag: 'collapsible_panel',
  expanded: false,
  header: {
    title: { ...plainText('Progress'), i18n_content: { zh_cn: '进度' } },
    icon: { tag: 'standard_icon', token: 'down-small-ccm_outlined' },
  },
  elements: [markdown(progress)],
})
