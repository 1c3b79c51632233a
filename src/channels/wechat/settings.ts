import { type Fields, httpUrl, type SettingsOf, text, wholeNumber } from '../../config/fields.js'

const PRINTABLE_ASCII = /^[ -~]*$/

export const settings = (fields: Fields) => ({
  token: fields.secret().optional().describe('A bot token, instead of a scan.'),
  dataDirectoryPath: fields.statePath().optional().describe('The folder for the login. Default: in the state.'),
  apiBaseUrl: httpUrl().default('https://ilinkai.weixin.qq.com').describe('The address of the iLink server.'),
  cdnBaseUrl: httpUrl().default('https://novac2c.cdn.weixin.qq.com/c2c').describe('The address of its file server.'),
  botAgent: text()
    .max(256)
    .regex(PRINTABLE_ASCII, 'must be ASCII, such as "MyBot/1.0"')
    .optional()
    .describe('How the gateway names itself to WeChat.'),
  longPollTimeoutMs: wholeNumber(1).default(25_000).describe('How long one poll stays open.'),
  qrTtlMs: wholeNumber(1).default(300_000).describe('How long a QR code is waited for.'),
  reconnectDelayMs: wholeNumber().default(5000).describe('The pause after a failed poll.'),
})

export type WechatSettings = SettingsOf<typeof settings>
