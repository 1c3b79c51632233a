import { type Fields, httpUrl, type SettingsOf, text } from '../../config/fields.js'
import { addressOf } from './address.js'

export const settings = (fields: Fields) => ({
  // With an id of any other form, the SDK neither connects nor fails.
  appId: text()
    .regex(/^cli_[\da-fA-F]{16}$/, 'must be "cli_" and 16 hex digits, as the developer console shows it')
    .describe('The App ID of the self-built app.'),
  appSecret: fields.secret().describe('The App Secret of that app.'),
  domain: text()
    .refine((domain) => httpUrl().safeParse(addressOf(domain)).success, 'must be "feishu", "lark" or an http(s) URL')
    .default('feishu')
    .describe('Where the app was made: "feishu", "lark", or the address of a private installation.'),
})

export type LarkSettings = SettingsOf<typeof settings>
