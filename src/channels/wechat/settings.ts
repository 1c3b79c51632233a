import { type Fields, httpUrl, type SettingsOf, text, wholeNumber } from '../../config/fields.js'

const PRINTABLE_ASCII = /^[ -~]*$/

export const settings = (fields: Fields) => ({
  token: fields.secret().optional(),
  dataDirectoryPath: fields.statePath().optional(),
  apiBaseUrl: httpUrl().default('https://ilinkai.weixin.qq.com'),
  cdnBaseUrl: httpUrl().default('https://novac2c.cdn.weixin.qq.com/c2c'),
  botAgent: text().max(256).regex(PRINTABLE_ASCII, 'must be ASCII, such as "MyBot/1.0"').optional(),
  longPollTimeoutMs: wholeNumber(1).default(25_000),
  qrTtlMs: wholeNumber(1).default(300_000),
  reconnectDelayMs: wholeNumber().default(5000),
})

export type WechatSettings = SettingsOf<typeof settings>
