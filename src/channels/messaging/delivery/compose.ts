// From what is to be said to the messages that say it.
import { randomUUID } from 'node:crypto'
import { excerpt } from '../../../base/text.js'
import { numberedOptions, originLine } from '../../../chat/describe.js'
import type { Answer } from '../../../chat/messages.js'
import type { Question } from '../../../chat/turn-events.js'
import { type Block, renderInPool } from '../../../markup/index.js'
import type { SendBody } from '../../../store/ledger.js'
import { buttonsOf } from '../buttons.js'
import { sendable, withinReason } from './outgoing-files.js'
import type { Route } from './route.js'
import { type Item, shortDiff } from './turn-script.js'

const DIGEST_LENGTH = 400
const MAX_ASKED_DIFF_LINES = 150

export const textBlocks = (text: string | undefined): Block[] => (text ? [{ type: 'text', text }] : [])

/** Text goes in as few messages as it takes, and each file as one of its own, in the order given. */
export async function compose(
  route: Route,
  kind: SendBody['kind'],
  items: Item[],
  batch: string = randomUUID(),
): Promise<SendBody[]> {
  const { format } = route.line
  const usePlain = format.markup === 'plain' || undefined
  const sends: SendBody[] = []
  let blocks: Block[] = []
  async function endText(): Promise<void> {
    for (const part of await renderInPool(blocks, format))
      sends.push({ ...part, key: randomUUID(), batch, kind, usePlain })
    blocks = []
  }

  for (const item of kind === 'answer' ? await withinReason(route, items) : items) {
    const file = item.type === 'file' ? await sendable(route, item.file) : item
    if ('type' in file) {
      blocks.push(file)
      continue
    }
    await endText()
    // In a batch of its own, so that if it is refused the words after it still go.
    sends.push({ key: randomUUID(), batch: randomUUID(), kind, text: '', plain: `[${file.name}]`, file })
  }
  await endText()
  return sends
}

/** On the answer's first line, unless that would spoil a heading, a list or a fence. */
export function withPrefix(prefix: string, blocks: Item[]): Item[] {
  const [first, ...rest] = blocks
  if (!prefix || !first) return blocks
  const startsWithProse = first.type === 'markdown' && /^\s*[\p{L}"'(]/u.test(first.text)
  return startsWithProse
    ? [{ ...first, text: prefix + first.text.trimStart() }, ...rest]
    : [...textBlocks(prefix), ...blocks]
}

/** A long diff is cut, and says so. A command never is: what is left out could be what matters. */
export async function composeQuestion(route: Route, question: Question): Promise<SendBody[]> {
  const { text, detail, id } = question
  const shown: Block[] = !detail
    ? []
    : [
        detail.language === 'diff'
          ? shortDiff(detail.text, route.say, MAX_ASKED_DIFF_LINES)
          : { type: 'code', ...detail },
      ]
  const { pickNumber, pickOrWrite } = route.say.delivery
  const choices =
    question.options.length > 0 ? `${numberedOptions(question)}\n${question.tool ? pickNumber : pickOrWrite}` : ''
  const sends = await compose(route, 'question', [...textBlocks(text), ...shown, ...textBlocks(choices)], id)
  const last = sends.at(-1)
  if (last && choices && route.line.connector.capabilities.buttons) last.buttons = buttonsOf(question)
  return sends
}

/** Another chat's turn, in a few lines. An agent's last words are usually its summary. */
export function digestOf({ from, events, note }: Answer): string {
  const lastWords = events.findLast((event) => event.type === 'text' && /\S/.test(event.text))
  const answer = lastWords?.type === 'text' ? excerpt(lastWords.text, DIGEST_LENGTH) : undefined
  return [from && originLine({ ...from, prompt: excerpt(from.prompt, 100) }), answer, note].filter(Boolean).join('\n')
}
