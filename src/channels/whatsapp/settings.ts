import * as z from 'zod'
import { type Fields, type SettingsOf, text, wholeNumber } from '../../config/fields.js'
import { phoneDigits } from './user-ids.js'

const phoneNumber = z
  .union([text(), z.int()])
  .transform((typed) => phoneDigits(String(typed)))
  .pipe(z.string('must be a phone number with its country code, such as "+1 202 555 0100"'))

const version = z
  .union([text(), z.array(z.int())])
  .transform((typed) => (Array.isArray(typed) ? typed.join('.') : typed))
  .pipe(z.string().regex(/^\d+\.\d+\.\d+$/, 'must be three numbers, such as "2.3000.1043857760"'))

export const settings = (fields: Fields) => ({
  authDirectoryPath: fields.statePath().optional().describe('The folder for the login. Default: in the state.'),
  phoneNumber: phoneNumber.optional().describe('Links this number by a typed code instead of a QR code.'),
  reconnectDelayMs: wholeNumber().default(1000).describe('The first pause before connecting again.'),
  webSocketUrl: text()
    .pipe(z.url({ protocol: /^wss?$/, error: 'must be a ws:// or wss:// URL' }))
    .optional()
    .describe("The address of WhatsApp's server."),
  version: version.optional().describe('The client version to claim. Default: looked up.'),
})

export type WhatsappSettings = SettingsOf<typeof settings>
