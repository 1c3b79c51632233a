// The `cluster` section, which a gateway and its hosts have alike.
import * as z from 'zod'
import { SECOND } from '../base/time.js'
import { type Fields, section, text, wholeNumber } from './fields.js'

/** It becomes a part of NATS subjects and stream names. */
export const hostName = (): z.ZodString =>
  text().regex(/^[\w-]{1,48}$/, 'must be at most 48 letters, digits, "-" and "_"')

const natsUrl = (): z.ZodString =>
  text()
    .regex(/^[^@]*$/, 'must not hold a password. Put that in cluster.credentials')
    .regex(/^(nats|tls):\/\/[^/\s]+\/?$/, 'must be a nats:// or tls:// URL')

const credentials = (fields: Fields) =>
  z.preprocess(
    (value) => (typeof value === 'string' ? { file: value } : value),
    section({
      file: fields.statePath().optional(),
      token: fields.secret().optional(),
      user: text().optional(),
      password: fields.secret().optional(),
    }).refine(
      (given) => ['file', 'token', 'password,user'].includes(Object.keys(given).sort().join()),
      'must be the path of a .creds file, or have either "token", or "user" and "password"',
    ),
  )

export const cluster = (fields: Fields) =>
  section({
    natsUrl: z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(natsUrl()).min(1)),
    credentials: credentials(fields).optional(),
    tls: section({
      caFile: fields.path().optional(),
      certFile: fields.path().optional(),
      keyFile: fields.statePath().optional(),
    }).optional(),
    hostName: hostName()
      .refine((name) => name !== 'any', 'must not be "any", which stands for the least loaded host')
      .optional(),
    capacity: wholeNumber(1).optional(),
    lostAfterMs: wholeNumber(SECOND, 50 * SECOND).default(20 * SECOND),
  })

export type ClusterSettings = z.output<ReturnType<typeof cluster>>
