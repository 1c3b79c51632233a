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
  authDirectoryPath: fields.statePath().optional(),
  phoneNumber: phoneNumber.optional(),
  reconnectDelayMs: wholeNumber().default(1000),
  webSocketUrl: text()
    .pipe(z.url({ protocol: /^wss?$/, error: 'must be a ws:// or wss:// URL' }))
    .optional(),
  version: version.optional(),
})

export type WhatsappSettings = SettingsOf<typeof settings>
