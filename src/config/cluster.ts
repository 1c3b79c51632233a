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
      file: fields.statePath().optional().describe('A .creds file.'),
      token: fields.secret().optional().describe("The broker's token."),
      user: text().optional().describe('A user of the broker.'),
      password: fields.secret().optional().describe("That user's password."),
    }).refine(
      (given) => ['file', 'token', 'password,user'].includes(Object.keys(given).sort().join()),
      'must be the path of a .creds file, or have either "token", or "user" and "password"',
    ),
  )

export const cluster = (fields: Fields) =>
  section({
    natsUrl: z
      .preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(natsUrl()).min(1))
      .describe('A nats:// or tls:// URL, or a list of them.'),
    credentials: credentials(fields)
      .optional()
      .describe('The path of a .creds file, a token, or a user and a password.'),
    tls: section({
      caFile: fields.path().optional().describe("The authority that signed the broker's certificate."),
      certFile: fields.path().optional().describe("This machine's certificate."),
      keyFile: fields.statePath().optional().describe("That certificate's key."),
    })
      .optional()
      .describe('Requires TLS.'),
    hostName: hostName()
      .refine((name) => name !== 'any', 'must not be "any", which stands for the least loaded host')
      .optional()
      .describe("On a host: its name. Default: the machine's."),
    capacity: wholeNumber(1)
      .optional()
      .describe('On a host: the most agent processes. Default: one for each 512 MB of memory.'),
    lostAfterMs: wholeNumber(SECOND, 50 * SECOND)
      .default(20 * SECOND)
      .describe('The silence after which a gateway and a host give each other up.'),
  })

export type ClusterSettings = z.output<ReturnType<typeof cluster>>
