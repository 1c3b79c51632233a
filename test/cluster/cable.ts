import { connect, createServer } from 'node:net'
import { listen } from '../support/loopback.js'

/** A way to a loopback port that can be cut: what is sent then vanishes, and neither end is told. */
export class Cable {
  #sockets = new Set()
  #whole = true

  static async to(t, port) {
    const cable = new Cable()
    const server = createServer((near) => cable.#join(near, port))
    cable.url = `nats://127.0.0.1:${await listen(t, server)}`
    t.teardown(() => {
      for (const socket of cable.#sockets) socket.destroy()
    })
    return cable
  }

  cut() {
    this.#whole = false
    for (const socket of this.#sockets) socket.unpipe().resume()
  }

  /** The old connections stay dead. */
  mend() {
    this.#whole = true
  }

  #join(near, port) {
    if (!this.#whole) return near.destroy()
    const far = connect(port, '127.0.0.1')
    for (const socket of [near, far]) this.#sockets.add(socket.on('error', () => {}))
    near.pipe(far).pipe(near)
  }
}
