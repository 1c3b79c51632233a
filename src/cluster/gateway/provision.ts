// Only gateways create anything on the broker, so that a host needs no right to.
import { AckPolicy, DiscardPolicy, RetentionPolicy } from '@nats-io/jetstream'
import { type KV, Kvm } from '@nats-io/kv'
import { Objm } from '@nats-io/obj'
import { nanos } from '@nats-io/transport-node'
import { HOUR, MINUTE, SECOND } from '../../base/time.js'
import type { Connection } from '../broker.js'
import { filesBucketOf, HOSTS_BUCKET, laneToGateway, laneToHost, streamOf, subjectsOf } from '../names.js'

const MAX_STREAM_BYTES = 64 * 2 ** 20
/** Longer than a link can be silent and live. */
const PACKET_LIFE_MS = MINUTE

export const provisionDirectory = ({ js }: Connection): Promise<KV> =>
  new Kvm(js).create(HOSTS_BUCKET, { history: 1, ttl: 20 * SECOND })

export async function provisionHost({ js }: Connection, host: string, gatewayId: string): Promise<void> {
  const { streams, consumers } = await js.jetstreamManager()
  await streams.add({
    name: streamOf(host),
    subjects: [subjectsOf(host)],
    // A packet is removed once it is read. A full stream refuses more, and the sender tries again.
    retention: RetentionPolicy.Workqueue,
    discard: DiscardPolicy.New,
    max_bytes: MAX_STREAM_BYTES,
    max_age: nanos(PACKET_LIFE_MS),
    duplicate_window: nanos(10 * SECOND),
  })
  for (const { stream, subject, consumer } of [laneToHost(host), laneToGateway(host, gatewayId)]) {
    await consumers.add(stream, {
      durable_name: consumer,
      filter_subject: subject,
      ack_policy: AckPolicy.Explicit,
      ack_wait: nanos(SECOND),
      // Clears away that of a gateway which never comes back.
      inactive_threshold: consumer === laneToHost(host).consumer ? undefined : nanos(HOUR),
    })
  }
  await new Objm(js).create(filesBucketOf(host), { ttl: nanos(30 * MINUTE) })
}
