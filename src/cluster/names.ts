// Everything that we keep on the broker. Each name holds its host's, so that permissions can keep hosts apart.

/** The key-value bucket in which hosts announce themselves, each under its name. */
export const HOSTS_BUCKET = 'tia-hosts'

export const streamOf = (host: string): string => `tia-link-${host}`
export const filesBucketOf = (host: string): string => `tia-files-${host}`
export const inboxOf = (host: string): string => `_INBOX_${host}`
export const subjectsOf = (host: string): string => `tia.${host}.>`

/** One direction of a host's stream, with the durable consumer that reads it. */
export interface Lane {
  stream: string
  subject: string
  consumer: string
}

export const laneToHost = (host: string): Lane => ({
  stream: streamOf(host),
  subject: `tia.${host}.in`,
  consumer: 'host',
})

export const laneToGateway = (host: string, gatewayId: string): Lane => ({
  stream: streamOf(host),
  subject: `tia.${host}.out.${gatewayId}`,
  consumer: `gateway-${gatewayId}`,
})
