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

/** They take turns, so that the machine's changing pace slows all alike. Returns each one's figures. */
async function startAndTurns(gateways) {
  const runs = gateways.map((gateway) => ({ gateway, starts: [], turns: [] }))
  for (const _ of range(11)) {
    for (const { gateway, starts } of runs) {
      await gateway.kill()
      starts.push(await timed(() => gateway.start()))
      await sleep(500)
    }
  }
  await sleep(2000)
  const idle = gateways.map((gateway) => memoryMb(gateway.process.pid))
  for (const _ of range(10)) {
    for (const { gateway, turns } of runs) {
      const chat = await CLIENTS.http(gateway, 'stored-0')
      turns.push(...(await timesOf(range(100), async (n) => assert.equal(await chat.ask(`echo ${n}`), String(n)))))
    }
  }
  return runs.map(({ starts, turns }, n) => ({
    'start ms': median(starts),
    'idle MB': idle[n],
    'turn p50 ms': median(turns),
  }))
}

export default [
  { name: 'an empty store', run: async (scope) => (await startAndTurns([await gatewayWith(scope, 0, 0)]))[0] },
  {
    name: 'from kill -9 to the next answer',
    aims: { ms: 1000 },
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
    name: 'messages in the store, in times an empty one',
    size: 100_000,
    aims: { start: 1.2, turn: 1.2 },
    async run(scope, size) {
      // Half are prompts, and half their answers.
      const [full, empty] = await startAndTurns([
        await gatewayWith(scope, 1000, size / 2000),
        await gatewayWith(scope, 0, 0),
      ])
      const relative = (figure) => full[figure] / empty[figure]
      return { start: relative('start ms'), 'idle memory': relative('idle MB'), turn: relative('turn p50 ms') }
    },
  },
  {
    name: 'idle conversations',
    size: 1000,
    aims: { 'added MB': 50 },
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
      const relative = async (arg, expected) => {
        const options = { env: gateway.home.env, cwd: gateway.home.path, encoding: 'utf8' }
        const run = () => assert.match(execFileSync(process.execPath, [BIN, arg], options), expected)
        return (await medianMs(15, run)) / bare
      }
      return {
        '--version': await relative('--version', /^\d+\.\d+\.\d+/),
        '--help': await relative('--help', /onboard/),
        status: await relative('status', /channel\/http/),
      }
    },
  },
]
