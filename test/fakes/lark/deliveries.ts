// Brings each event until it is acknowledged in time.
import { APP } from './auth.js'
import { framesOf } from './frames.js'

const ACK_MS = 3000
const REDELIVERY_MS = [15_000, 300_000, 3600_000, 6 * 3600_000]

export function createDeliveries({ now, events, links, promptRedelivery }) {
  const open = new Set()
  /** By the id of its frames: `{ entry, sentAt }`. */
  const attempts = new Map()

  function isDue({ tries, sentAt, socket }) {
    if (tries === 0 || (promptRedelivery && socket.readyState !== socket.OPEN)) return true
    return sentAt + REDELIVERY_MS[tries - 1] <= now()
  }

  function deliverDue() {
    for (const entry of open) {
      const socket = links.pick()
      if (!socket || !isDue(entry)) continue
      const id = `attempt-${attempts.size}`
      attempts.set(id, { entry, sentAt: now() })
      Object.assign(entry, { socket, sentAt: now(), tries: entry.tries + 1 })
      const header = { event_id: id, event_type: entry.type, app_id: APP.id, create_time: String(now()), token: '' }
      for (const frame of framesOf(id, { schema: '2.0', header, event: entry.event })) links.send(socket, frame)
      events.emit('delivered', entry.event)
    }
  }

  events.on('pinged', deliverDue)
  events.on('acknowledged', (id, { code, data }) => {
    const { entry, sentAt } = attempts.get(id)
    entry.acks.push(code)
    if (code !== 200 || now() - sentAt > ACK_MS) return
    open.delete(entry)
    entry.confirmed = true
    entry.answer = data && JSON.parse(Buffer.from(data, 'base64'))
    entry.onConfirmed?.(entry.answer)
  })
  // The clock may be a test's, which sets off no timer.
  const ticking = setInterval(deliverDue, 50).unref()

  return {
    deliverDue,
    stop: () => clearInterval(ticking),
    push(type, event, onConfirmed = undefined) {
      const entry = { type, event, onConfirmed, tries: 0, acks: [], confirmed: false }
      entry.isAwaited = () => !entry.confirmed && entry.sentAt + ACK_MS > now()
      open.add(entry)
      deliverDue()
      return entry
    },
  }
}
