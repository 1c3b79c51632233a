import { type Fields, flag, type SettingsOf, text } from '../../config/fields.js'
import { listenerSettings, routePath } from '../web/settings.js'

export const settings = (fields: Fields) => ({
  ...listenerSettings(fields),
  chatPath: routePath('/chat').describe('Where messages are posted. Default: /chat.'),
  ssePath: routePath('/sse').describe('Where a stream is resumed. Default: /sse.'),
  serveWebApp: flag().default(false).describe('Serves the web chat.'),
  autoGenerateToken: flag().default(false).describe('Generates a token if none is set.'),
  title: text().default('TIA Gateway').describe("The web chat's title."),
})

export type HttpSettings = SettingsOf<typeof settings>
