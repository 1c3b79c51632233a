// From what is to be said to the messages that say it.
import { randomUUID } from 'node:crypto'
import { numberedOptions } from '../../../chat/describe.js'
import type { Question } from '../../../chat/turn-events.js'
import { type Block, renderInPool } from '../../../markup/index.js'
import type { SendBody } from '../../../store/ledger.js'
import { buttonsOf } from '../buttons.js'
import type { Route } from './route.js'
import { shortDiff } from './turn-script.js'

const MAX_ASKED_DIFF_LINES = 150

export const textBlocks = (text: string | undefined): Block[] => (text ? [{ type: 'text', text }] : [])

export async function compose(
  { line }: Route,
  kind: SendBody['kind'],
  blocks: Block[],
  batch: string = randomUUID(),
): Promise<SendBody[]> {
  const usePlain = line.format.markup === 'plain' || undefined
  return (await renderInPool(blocks, line.format)).map((part) => ({
    ...part,
    key: randomUUID(),
    batch,
    kind,
    usePlain,
  }))
}

/** On the answer's first line, unless that would spoil a heading, a list or a fence. */
export function withPrefix(prefix: string, blocks: Block[]): Block[] {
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
  const choices = `${numberedOptions(question)}\n${route.say.delivery.pickNumber}`
  const sends = await compose(route, 'question', [...textBlocks(text), ...shown, ...textBlocks(choices)], id)
  const last = sends.at(-1)
  if (last && route.line.connector.capabilities.buttons) last.buttons = buttonsOf(question)
  return sends
}
