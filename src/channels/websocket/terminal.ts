// The built-in channel of `tia-gateway chat` and `tia-gateway acp`. Only the gateway's own user can open its socket.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { WebSocketServer } from 'ws'
import { MINUTE } from '../../base/time.js'
import { type Chat, type ChatOutput, chatOf, type NewMessage, type Reply } from '../../chat/messages.js'
import { Transcript } from '../../chat/transcript.js'
import { newSocketPath } from '../../os/sockets.js'
import type { Channel, ChannelContext } from '../contract.js'
import { Client, type MarksOf } from './client.js'
import { SILENT } from './terminal-frames.js'

type TurnStarted = Extract<ChatOutput, { type: 'turn-started' }>

/** Its clients name the question that they answer, so nothing else of theirs may be taken for an answer. */
const marksOf: MarksOf = ({ id, answers }) => ({
  silent: String(id).startsWith(SILENT) || undefined,
  answers: answers as NewMessage['answers'],
  scripted: true,
})

export default async function startTerminalChannel(
  context: ChannelContext<{ socketFolder: string }>,
): Promise<Channel> {
  const socket = newSocketPath(context.settings.socketFolder)
  const clients = new Map<Chat, Client>()
  /** For a client that connects in the middle of a turn. */
  const turns = new Map<Chat, { started: TurnStarted; transcript: Transcript }>()

  const report = (): void => context.report({ connection: 'online', local: { socket, chats: [...clients.keys()] } })
  const deliver = (reply: Reply): void =>
    clients.get(reply.chat)?.send({ type: 'reply', chat: reply.chat, reply }, () => context.markDelivered(reply))

  function welcome(chat: Chat, client: Client, missed: Reply[]): void {
    clients.set(chat, client)
    report()
    for (const reply of missed) deliver(reply)
    const running = turns.get(chat)
    if (running) {
      client.send(running.started)
      client.send({ type: 'events', chat, turn: running.started.turn, events: [...running.transcript.events] })
    }
    client.send({ type: 'ready' })
  }

  function show(output: ChatOutput): void {
    const { chat } = output
    const running = turns.get(chat)
    if (output.type === 'reply') {
      const { reply } = output
      if (reply.kind === 'answer' && reply.to[0]?.seq === running?.started.turn) turns.delete(chat)
      return deliver(reply)
    }
    if (output.type === 'turn-started') turns.set(chat, { started: output, transcript: new Transcript() })
    else if (running) for (const event of output.events) running.transcript.add(event)
    else return
    clients.get(chat)?.send(output)
  }

  const server = createServer()
  new WebSocketServer({ server }).on('connection', (webSocket, request) => {
    const chat = chatOf(context.id, request.url?.slice(1) ?? '')
    const client = new Client(webSocket, request.socket, chat, context, marksOf)
    webSocket.on('error', () => {})
    webSocket.on('close', () => clients.get(chat) === client && clients.delete(chat) && report())
    context
      .catchUp(chat)
      .then((missed) => webSocket.readyState === webSocket.OPEN && welcome(chat, client, missed), context.fail)
  })
  await once(server.listen(socket), 'listening')
  report()
  // A chat that leaves during a turn is never told of its end.
  const sweeper = setInterval(() => {
    for (const chat of turns.keys()) if (!clients.has(chat)) turns.delete(chat)
  }, 10 * MINUTE)

  return {
    show,
    async stop() {
      clearInterval(sweeper)
      for (const client of clients.values()) client.close()
      server.close()
    },
  }
}
