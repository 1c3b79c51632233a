// Starting, and what stored state costs.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { BIN } from '../../test/support/home.js'
import { CLIENTS, createGateway } from '../clients.js'
import { fillHistory } from '../history.js'
import { median, memoryMb, range, residentMb, timed, timesOf } from '../measure.js'

const medianMs = async (count, work) => median(await timesOf(range(count), work))

const gatewayWith = async (scope, chats, turns) => fillHistory(await createGateway(scope).start(), chats, turns)

async function startAndTurns(gateway) {
  const starts = []
  for (const _ of range(7)) {
    await gateway.kill()
    starts.push(await timed(() => gateway.start()))
  }
  await sleep(2000)
  const idle = memoryMb(gateway.process.pid)
  const chat = await CLIENTS.http(gateway, 'stored-0')
  const turn = await medianMs(1000, async (n) => assert.equal(await chat.ask(`echo ${n}`), String(n)))
  return { 'start ms': median(starts), 'idle MB': idle, 'turn p50 ms': turn }
}

export default [
  { name: 'an empty store', run: async (scope) => startAndTurns(await gatewayWith(scope, 0, 0)) },
  {
    name: 'from kill -9 to the next answer',
    async run(scope) {
      const gateway = await createGateway(scope).start()
      const restart = async (n) => {
        await gateway.kill('SIGKILL')
        await gateway.start()
        assert.equal(await CLIENTS.http(gateway, `chat-${n}`).ask(`echo ${n}`), String(n))
      }
      return { ms: await medianMs(7, restart) }
    },
  },
  {
    name: 'messages in the store',
    size: 100_000,
    run: async (scope, size) => startAndTurns(await gatewayWith(scope, 1000, size / 2000)),
  },
  {
    name: 'idle conversations',
    size: 1000,
    async run(scope, size) {
      const gateway = await createGateway(scope, (config) => {
        config.gateway.maxConcurrentSessions = 10
      }).start()
      const talk = async (n) => assert.equal(await CLIENTS.http(gateway, `idle-${n}`).ask(`echo ${n}`), String(n))
      await talk(-1)
      await sleep(2000)
      const before = residentMb(gateway.process.pid)
      for (const n of range(size)) await talk(n)
      await sleep(15_000)
      return { 'added MB': residentMb(gateway.process.pid) - before }
    },
  },
  {
    name: "turns in one chat's history",
    size: 500,
    async run(scope, size) {
      const gateway = await (await gatewayWith(scope, 1, size)).start()
      const read = async () => assert.equal((await gateway.http.session('stored-0')).messages.length, 2 * size)
      return { 'µs a turn': (1000 * (await medianMs(7, read))) / size }
    },
  },
  {
    name: 'chats in the session list',
    size: 300,
    async run(scope, size) {
      const gateway = await (await gatewayWith(scope, size, 10)).start()
      const list = async () =>
        assert.equal((await gateway.http.request('GET', '/chat/sessions')).json.sessions.length, size)
      return { 'µs a chat': (1000 * (await medianMs(7, list))) / size }
    },
  },
  {
    name: 'the command line, in times a bare node',
    async run(scope) {
      const gateway = await createGateway(scope).start()
      const bare = await medianMs(15, () => execFileSync(process.execPath, ['-e', '0']))
      const relative = async (arg) => [
        arg,
        (await medianMs(15, () =>
          execFileSync(process.execPath, [BIN, arg], { env: gateway.home.env, cwd: gateway.home.path }),
        )) / bare,
      ]
      return Object.fromEntries([await relative('--version'), await relative('--help'), await relative('status')])
    },
  },
]
