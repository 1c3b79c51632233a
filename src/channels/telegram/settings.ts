import { type Fields, httpUrl, type SettingsOf } from '../../config/fields.js'

export const settings = (fields: Fields) => ({
  botToken: fields.secret().describe('The token that @BotFather gave for the bot.'),
  apiBaseUrl: httpUrl().default('https://api.telegram.org').describe('The address of the Bot API server.'),
})

export type TelegramSettings = SettingsOf<typeof settings>
