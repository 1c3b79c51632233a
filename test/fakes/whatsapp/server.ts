// Sockets, frames and the handshake. What follows the handshake is up to `handlers`.
import { once } from 'node:events'
import { decodeBinaryNode, encodeBinaryNode, NOISE_WA_HEADER } from '@whiskeysockets/baileys'
import { WebSocketServer } from 'ws'
import { node } from './nodes.js'
import { answerHello } from './noise.js'

/** `handlers` has `greet(link)`, and a function of link and stanza for each tag that it takes. */
export async function startServer(world, handlers) {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 })
  await once(server, 'listening')

  server.on('connection', (socket) => {
    let handshake
    let link

    function writeFrame(body) {
      const length = Buffer.alloc(3)
      length.writeUIntBE(body.length, 0, 3)
      socket.send(Buffer.concat([length, body]))
    }

    function openLink({ noiseKey, payload, open, seal }) {
      const send = (stanza) => writeFrame(seal(encodeBinaryNode(stanza)))
      return {
        noiseKey,
        payload,
        send,
        read: (frame) => decodeBinaryNode(open(frame)),
        isOpen: () => socket.readyState === socket.OPEN,
        /** With a stream error of that code, a bare stream error for 500, or no word at all for 428. */
        close(code = 428) {
          if (code !== 428) send(node('stream:error', code === 500 ? {} : { code: String(code) }))
          socket.close()
        },
        refuse(code) {
          send(node('failure', { reason: String(code) }))
          socket.close()
        },
        goSilent: () => socket.pause(),
      }
    }

    async function take(bytes) {
      if (!handshake) world.demand(bytes.subarray(0, 4).equals(NOISE_WA_HEADER), 'a hello without the header')
      const framed = handshake ? bytes : bytes.subarray(4)
      const frame = framed.subarray(3)
      world.demand(framed.readUIntBE(0, 3) === frame.length, 'a frame of the wrong length')
      if (!handshake) {
        handshake = answerHello(frame)
        writeFrame(handshake.answer)
      } else if (!link) {
        link = openLink(handshake.finish(frame))
        handlers.greet(link)
      } else {
        const stanza = await link.read(frame)
        await handlers[stanza.tag]?.(link, stanza)
      }
    }

    socket.on('message', (bytes) => world.inTurn(() => take(bytes)))
    socket.on('close', world.changed)
    socket.on('error', () => {})
  })

  return {
    url: `ws://127.0.0.1:${server.address().port}/ws/chat`,
    async close() {
      for (const socket of server.clients) socket.terminate()
      await new Promise((resolve) => server.close(resolve))
    },
  }
}
