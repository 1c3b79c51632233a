// Shows an answer while it grows, in a streaming card, and turns that card into the finished answer.
import { createHash } from 'node:crypto'
import type { LiveFrame, OutgoingMessage } from '../messaging/connector.js'
import { failureOf, mayPass } from '../messaging/failures.js'
import type { Call } from './api.js'
import { ANSWER, answerSoFar, finishedCard, liveCard } from './cards.js'
import { around, LarkFailure } from './failures.js'
import type { Method } from './http.js'
import { interactive, type Poster } from './outgoing.js'

interface Card {
  id: string
  createdAt: number
  /** Of the progress that it shows. */
  digest: string
}

/** A handle is this as JSON: all that a restarted connector needs. */
interface SentCard extends Card {
  messageId: string
}

interface LiveView {
  show(chat: string, frame: LiveFrame): Promise<string>
  /** Resolves with the id of the message, or with nothing if there is no live one to replace. */
  finish(chat: string, message: OutgoingMessage): Promise<string | undefined>
}

const MAX_SEQUENCE = 2 ** 31 - 1
const STREAMING_ON = JSON.stringify({ config: { streaming_mode: true } })

export function createLiveView(call: Call, poster: Poster): LiveView {
  /** By key, the cards whose send may or may not have arrived. The next frame, or the answer, sends the same one again. */
  const inDoubt = new Map<string, Card>()
  let lastTick = 0

  /** Changes must be numbered in rising order. The card's age does that even after a crash has lost the count. */
  function change(card: Card, method: Method, part: string, body: object): Promise<unknown> {
    lastTick = Math.max(lastTick + 1, Date.now())
    const sequence = Math.min(Math.max(lastTick - card.createdAt, 1), MAX_SEQUENCE)
    return call(method, `cardkit/v1/cards/${card.id}${part}`, { ...body, sequence })
  }

  const redraw = (card: Card, look: object): Promise<unknown> => change(card, 'PUT', '', { card: asData(look) })

  async function create(frame: LiveFrame): Promise<Card> {
    const createdAt = Date.now()
    const { data } = await call<{ data: { card_id: string } }>('POST', 'cardkit/v1/cards', asData(liveCard(frame)))
    return { id: data.card_id, createdAt, digest: digestOf(frame) }
  }

  /** The card stays in doubt until `use` is done with it, as nobody has its handle before then. */
  async function post<T>(chat: string, key: string, card: Card, use: (sent: SentCard) => T): Promise<Awaited<T>> {
    inDoubt.set(key, card)
    // The uuid is the card's. Under the key, a restarted connector would be given the message of an earlier card,
    // and write the answer into one that nobody sees.
    const body = interactive({ type: 'card', data: { card_id: card.id } })
    const messageId = await poster.post(chat, body, `card-${card.id}`).catch((error) => {
      if (!mayPass(failureOf(error))) inDoubt.delete(key)
      throw error
    })
    const result = await use({ ...card, messageId })
    inDoubt.delete(key)
    return result
  }

  async function start(chat: string, frame: LiveFrame): Promise<SentCard> {
    const earlier = inDoubt.get(frame.key)
    return post(chat, frame.key, earlier ?? (await create(frame)), (sent) => (earlier ? update(sent, frame) : sent))
  }

  async function update(card: SentCard, frame: LiveFrame): Promise<SentCard> {
    const digest = digestOf(frame)
    const draw = (): Promise<unknown> =>
      digest === card.digest
        ? change(card, 'PUT', `/elements/${ANSWER}/content`, { content: answerSoFar(frame.text) })
        : redraw(card, liveCard(frame))
    await draw().catch(
      // Streaming shuts itself off after ten minutes.
      around(['streaming-off'], () => change(card, 'PATCH', '/settings', { settings: STREAMING_ON }).then(draw)),
    )
    return { ...card, digest }
  }

  /** A card takes changes even after its message was recalled. Where we may not look, it counts as still there. */
  async function isRecalled(messageId: string): Promise<boolean> {
    try {
      const { data } = await call<{ data: { items: { deleted: boolean }[] } }>('GET', `im/v1/messages/${messageId}`)
      return data.items.some(({ deleted }) => deleted)
    } catch (error) {
      if (mayPass(failureOf(error))) throw error
      return error instanceof LarkFailure && error.obstacle === 'message-gone'
    }
  }

  return {
    async show(chat, frame) {
      const anew = (): Promise<SentCard> => start(chat, frame)
      const shown = frame.handle ? update(JSON.parse(frame.handle), frame).catch(around(['card-lost'], anew)) : anew()
      return JSON.stringify(await shown)
    },
    async finish(chat, message) {
      const settle = (card: SentCard): Promise<string | undefined> =>
        redraw(card, finishedCard(chat, message)).then(
          async () => ((await isRecalled(card.messageId)) ? undefined : card.messageId),
          around(['card-lost', 'message-gone'], () => undefined),
        )
      const { replaces, liveKey = '' } = message
      const unconfirmed = inDoubt.get(liveKey)
      if (unconfirmed) return post(chat, liveKey, unconfirmed, settle)
      return replaces ? settle(JSON.parse(replaces)) : undefined
    },
  }
}

const asData = (look: object): object => ({ type: 'card_json', data: JSON.stringify(look) })

const digestOf = ({ progress }: LiveFrame): string =>
  createHash('sha256').update(progress).digest('base64url').slice(0, 12)
