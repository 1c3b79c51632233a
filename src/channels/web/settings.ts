import * as z from 'zod'
import { type Fields, type SettingsOf, text, wholeNumber } from '../../config/fields.js'

/** With a leading slash and without a trailing one. */
export const routePath = (fallback: string): z.ZodType<string, string | undefined> =>
  z
    .string()
    .trim()
    .regex(/^[\w./~-]*$/, 'may hold only letters, digits and . _ ~ - /')
    .optional()
    .transform((path) => (path ? `/${path.replace(/^\/|\/$/g, '')}` : fallback))

const origin = text()
  .refine(
    (value) => /^[a-z][\w+.-]*:\/\/[^/*\s]+\/?$/i.test(value),
    'must be an origin such as https://app.example.com',
  )
  .transform((value) => value.toLowerCase().replace(/\/$/, ''))

const hostName = text()
  .regex(/^[^/*\s]+$/, 'must be a host name such as gateway.example.com')
  .toLowerCase()

/** The keys that the HTTP and WebSocket channels share. */
export const listenerSettings = (fields: Fields) => ({
  host: z
    .string()
    .optional()
    .transform((host) => host?.trim() || '127.0.0.1')
    .describe('The address to listen on. Default: 127.0.0.1.'),
  port: wholeNumber(0, 65_535).optional().describe('The port to listen on. Default: any free one.'),
  token: z
    .union([z.string().trim().length(0), fields.secret()], 'must be a string')
    .optional()
    .describe('What clients must present.'),
  auth: z
    .enum(['token', 'none'])
    .optional()
    .describe('"token" always needs one; "none" says that a proxy guards the port.'),
  allowedHosts: z.array(hostName).default([]).describe('Host names that are accepted without a token.'),
  allowedOrigins: z.array(origin).default([]).describe('Web origins that are accepted without a token.'),
})

export type ListenerSettings = SettingsOf<typeof listenerSettings> & { autoGenerateToken?: boolean }
