import { randomUUID } from 'node:crypto'
import { setImmediate as nextLoopTurn } from 'node:timers/promises'
import websocket, { type WebSocket } from '@fastify/websocket'
import type { FastifyRequest } from 'fastify'
import { succeedsWithin } from '../../base/promises.js'
import { SECOND } from '../../base/time.js'
import { chatOf } from '../../chat/messages.js'
import type { Channel, ChannelContext } from '../contract.js'
import { FileLinks } from '../web/files.js'
import { below, checkedId, createServer, guard, listen } from '../web/server.js'
import { tokenOf } from '../web/token.js'
import { UiChats } from '../web/ui/chats.js'
import { AiSdkClient } from './ai-sdk-client.js'
import { Client } from './client.js'
import { Rooms } from './rooms.js'
import type { WebSocketSettings } from './settings.js'

const MAX_FRAME_BYTES = 100 * 2 ** 20

function chatIdOf(request: FastifyRequest): string {
  const [given = ''] = [(request.query as { chatId?: string | string[] }).chatId ?? ''].flat()
  return checkedId(given.trim(), 'chat id')
}

export default async function startWebSocketChannel(context: ChannelContext<WebSocketSettings>): Promise<Channel> {
  const { id: channelId, settings } = context
  const token = await tokenOf(context)

  async function onConnection(webSocket: WebSocket, request: FastifyRequest): Promise<void> {
    const chatId = chatIdOf(request) || randomUUID()
    const chat = chatOf(channelId, chatId)
    const client = new Client(webSocket, request.raw.socket, chat, context)
    webSocket.on('close', () => rooms.leave(chat, client))
    client.send({ type: 'ready', channelId, chatId })
    // Were it in the room meanwhile, it could get a reply both there and among those that it missed.
    const missed = await context.catchUp(chat)
    if (webSocket.readyState === webSocket.OPEN) rooms.join(chat, client, missed)
  }

  const app = createServer(context.log)
  await app.register(websocket, {
    options: { maxPayload: MAX_FRAME_BYTES },
    // A bad frame is closed with its proper code by the library, which terminating would cut short.
    errorHandler: (_error, webSocket) => webSocket.close(1011),
  })
  guard(app, token, settings, (request) => request.is404 || (!request.ws && request.routeOptions.url === settings.path))
  const files = new FileLinks(app, context.mediaRoot, settings.path)
  const rooms = new Rooms(context, files)
  const chats = new UiChats(context, files)
  app.get(below(settings.path, 'ai-sdk'), { websocket: true }, (webSocket, request) => {
    new AiSdkClient(webSocket, request.raw.socket, chats)
  })
  app.route({
    method: 'GET',
    url: settings.path,
    preHandler: async (request) => void chatIdOf(request),
    handler: () => ({ channelId, type: 'websocket', path: settings.path }),
    wsHandler: onConnection,
  })
  const [authority, port] = await listen(app, context)
  context.report({ connection: 'online', url: `ws://${authority}${settings.path}`, port, access: { token } })

  return {
    show(output) {
      if (output.type === 'reply' && chats.streams.hasReader(output.chat)) context.markDelivered(output.reply)
      chats.streams.show(output)
      rooms.show(output)
    },
    async stop() {
      chats.streams.stop()
      await nextLoopTurn()
      for (const client of rooms.everyone) client.close()
      await succeedsWithin(app.close(), SECOND)
    },
  }
}
