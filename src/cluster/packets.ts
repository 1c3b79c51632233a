// An ordered stream of bytes over JetStream, which by itself may deliver a message twice, late or out of order.
import type { Broker, Connection } from './broker.js'
import type { Lane } from './names.js'

const MAX_PACKET_BYTES = 128 * 1024
/** The broker counts headers against its payload limit. */
const HEADER_BYTES = 256
const ID_HEADER = 'Nats-Msg-Id'

export interface Packet {
  link: string
  number: number
  data: Uint8Array
  /** By the broker's clock. */
  storedAt: bigint
}

/** Hands over a lane's packets as they come, for as long as the connection lasts. */
export async function readLane({ js }: Connection, lane: Lane, receive: (packet: Packet) => void): Promise<void> {
  const consumer = await js.consumers.get(lane.stream, lane.consumer)
  // The broker goes on serving the request of a connection that died unnoticed, until that expires.
  const messages = await consumer.consume({ max_messages: 128, expires: 4000, abort_on_missing_resource: true })
  for await (const message of messages) {
    const [link = '', number] = message.headers?.get(ID_HEADER).split('.') ?? []
    receive({ link, number: Number(number), data: message.data, storedAt: message.timestampNanos })
    message.ack()
  }
}

/** Has one packet in flight, and tries it until it is stored. What is written meanwhile shares the next. */
export class PacketWriter {
  /** Resolves once all that has been written is with the broker, or never will be. */
  flushed: Promise<void> = Promise.resolve()
  readonly #broker: Broker
  readonly #lane: Lane
  readonly #link: string
  readonly #signal: AbortSignal
  #waiting: Buffer[] = []
  #number = 0
  #busy = false

  constructor(broker: Broker, lane: Lane, link: string, signal: AbortSignal) {
    this.#broker = broker
    this.#lane = lane
    this.#link = link
    this.#signal = signal
  }

  write(text: string): void {
    this.#waiting.push(Buffer.from(text))
    if (this.#busy) return
    this.#busy = true
    this.flushed = this.#flush().catch(() => {})
  }

  async #flush(): Promise<void> {
    // So that all that is written in one go shares a packet.
    await Promise.resolve()
    while (this.#waiting.length > 0) {
      let rest = Buffer.concat(this.#waiting)
      this.#waiting = []
      while (rest.length > 0) rest = rest.subarray(await this.#publishStartOf(rest))
    }
    this.#busy = false
  }

  /** Returns how many bytes went. */
  #publishStartOf(bytes: Buffer): Promise<number> {
    // The broker looks for repeats in the whole stream, which has both directions.
    const msgID = `${this.#link}.${this.#number++}.${this.#lane.consumer}`
    let size: number | undefined
    return this.#broker.persist(async ({ nats, js }) => {
      size ??= Math.min(bytes.length, MAX_PACKET_BYTES, (nats.info?.max_payload ?? 0) - HEADER_BYTES)
      await js.publish(this.#lane.subject, bytes.subarray(0, size), { msgID })
      return size
    }, this.#signal)
  }
}

export class LineCutter {
  readonly #decoder = new TextDecoder()
  #unfinished = ''

  /** The lines that these bytes complete. */
  cut(bytes: Uint8Array): string[] {
    const lines = this.#decoder.decode(bytes, { stream: true }).split('\n')
    lines[0] = this.#unfinished + lines[0]
    this.#unfinished = lines.pop() ?? ''
    return lines
  }
}

/** Puts a link's packets in order, and drops repeats. */
export class PacketReader {
  readonly #early = new Map<number, Uint8Array>()
  readonly #cutter = new LineCutter()
  #next = 0

  /** The lines that the packet completes, or nothing if it is not the next in order. */
  read({ number, data }: Packet): string[] | undefined {
    if (number >= this.#next) this.#early.set(number, data)
    if (number !== this.#next) return undefined
    const lines: string[][] = []
    for (; this.#early.has(this.#next); this.#early.delete(this.#next++))
      lines.push(this.#cutter.cut(this.#early.get(this.#next) as Uint8Array))
    return lines.flat()
  }
}
