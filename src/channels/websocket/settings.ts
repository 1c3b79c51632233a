import type { Fields, SettingsOf } from '../../config/fields.js'
import { listenerSettings, routePath } from '../web/settings.js'

export const settings = (fields: Fields) => ({
  ...listenerSettings(fields),
  path: routePath('/ws').describe('Where clients connect. Default: /ws.'),
})

export type WebSocketSettings = SettingsOf<typeof settings>
