import { setImmediate as nextLoopTurn } from 'node:timers/promises'
import { SECOND, succeedsWithin } from '../../base/time.js'
import type { Channel, ChannelContext } from '../contract.js'
import { FileLinks } from '../web/files.js'
import { createServer, guard, listen } from '../web/server.js'
import { tokenOf } from '../web/token.js'
import { addChatRoutes } from './chat-routes.js'
import { addSessionRoutes } from './session-routes.js'
import type { HttpSettings } from './settings.js'
import { Streams } from './streams.js'
import { addWebApp, isWebAppRequest } from './web-app.js'

export default async function startHttpChannel(context: ChannelContext<HttpSettings>): Promise<Channel> {
  const { id, settings, store } = context
  const token = await tokenOf(context)
  const streams = new Streams(context)
  // What was said while this channel was down is in the chats' histories, which is all that delivery means here.
  await store.outbox.markAllDelivered(id, context.repliesBefore)

  const app = createServer(context.log)
  guard(app, token, settings, (request) => settings.serveWebApp && isWebAppRequest(request))
  if (settings.serveWebApp) addWebApp(app, id, settings, Boolean(token))
  const files = new FileLinks(app, context.mediaRoot, settings.chatPath)
  addSessionRoutes(app, context, files)
  addChatRoutes(app, context, streams, files)
  const [authority, port] = await listen(app, context)
  const webLink = settings.serveWebApp
    ? `http://${authority}/${token ? `?token=${encodeURIComponent(token)}` : ''}`
    : undefined
  context.report({
    connection: 'online',
    url: `http://${authority}${settings.chatPath}`,
    port,
    access: { token, webLink },
  })

  return {
    show: (output) => streams.show(output),
    async stop() {
      streams.stop()
      await nextLoopTurn()
      await succeedsWithin(app.close(), SECOND)
    },
  }
}
