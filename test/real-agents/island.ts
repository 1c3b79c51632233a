// Runs a command in a network namespace of its own, where only some loopback ports lead anywhere: each through a
// socket file to the same port outside.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { pipeline } from 'node:stream'
import { fileURLToPath } from 'node:url'
import { inNamespace } from './offline.js'

const SELF = fileURLToPath(import.meta.url)

async function relay(from, to) {
  const server = createServer((socket) => pipeline(socket, connect(to), socket, () => {}))
  await once(server.listen(from).unref(), 'listening')
}

const endsOf = (folder, port) => [{ path: join(folder, `port-${port}`) }, { host: '127.0.0.1', port: Number(port) }]

/** What to put before the command. */
export async function island(folder, ports) {
  for (const port of ports) await relay(...endsOf(folder, port))
  return inNamespace(process.execPath, SELF, folder, ports.join()).flat()
}

if (process.argv[1] === SELF) {
  const [folder, ports, command, ...args] = process.argv.slice(2)
  for (const port of ports.split(',')) await relay(...endsOf(folder, port).toReversed())
  const child = spawn(command, args, { stdio: 'inherit' })
  process.on('SIGTERM', () => child.kill())
  process.exit((await once(child, 'exit'))[0])
}
