import { type Fields, flag, type SettingsOf, text } from '../../config/fields.js'
import { listenerSettings, routePath } from '../web/settings.js'

export const settings = (fields: Fields) => ({
  ...listenerSettings(fields),
  chatPath: routePath('/chat'),
  ssePath: routePath('/sse'),
  serveWebApp: flag().default(false),
  autoGenerateToken: flag().default(false),
  title: text().default('TIA Gateway'),
})

export type HttpSettings = SettingsOf<typeof settings>
