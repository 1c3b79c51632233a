// Turns on the HTTP and WebSocket channels, with both protocols.
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import { Model } from '../../test/fakes/model.js'
import { formatsAt, startLlm } from '../../test/protocols/llm/harness.js'
import { streamedWords } from '../../test/support/prompts.js'
import { CLIENTS, createGateway } from '../clients.js'
import { sentence } from '../inputs.js'
import { cpuMs, lagMeter, median, peakMb, quantile, range, timesOf } from '../measure.js'

const PROTOCOLS = {
  acp: {
    start: (scope) => createGateway(scope).start(),
    echo: (text) => `echo ${text}`,
    stream: (count, gapMs) => `stream ${count} ${gapMs}`,
  },
  llm: {
    start: async (scope) => startLlm(scope, formatsAt((await Model.start(scope)).url).chat),
    echo: (text) => `[[echo ${text}]]`,
    stream: (count, gapMs) => `[[slow ${count} ${gapMs}]]`,
  },
}

function scenariosOf(channel, protocolName) {
  const protocol = PROTOCOLS[protocolName]
  const echo = async (chat, text = sentence()) => assert.equal(await chat.ask(protocol.echo(text)), text)
  const stream = async (chat, count, gapMs) =>
    assert.ok((await chat.ask(protocol.stream(count, gapMs))).trim() === streamedWords(count).join('').trim())

  async function warmChats(scope, count) {
    const gateway = await protocol.start(scope)
    const chats = []
    for (const n of range(count)) {
      chats.push(await CLIENTS[channel](gateway, `chat-${n}`))
      await echo(chats.at(-1))
    }
    return { gateway, chats, pid: gateway.process.pid }
  }

  const newChats = {
    name: 'new chats',
    size: 20,
    async run(scope, size) {
      const { gateway } = await warmChats(scope, 1)
      await sleep(500)
      const times = await timesOf(range(size), async (n) => echo(await CLIENTS[channel](gateway, `new-${n}`)))
      return { 'p50 ms': median(times) }
    },
  }
  const turns = {
    name: 'turns',
    // The built-in agent sends its whole history with each turn, as model APIs require.
    size: protocolName === 'llm' ? 20 : 300,
    async run(scope, size) {
      const { chats } = await warmChats(scope, 1)
      const times = await timesOf(range(size), () => echo(chats[0]))
      return { 'p50 ms': median(times), 'p99 ms': quantile(times, 0.99) }
    },
  }
  const burst = {
    name: 'burst of chunks',
    size: protocolName === 'llm' ? 2000 : 20_000,
    async run(scope, size) {
      const { chats, pid } = await warmChats(scope, 8)
      const before = cpuMs(pid)
      await Promise.all(chats.map((chat) => stream(chat, size, 0)))
      return { 'CPU µs a chunk': ((cpuMs(pid) - before) * 1000) / (size * chats.length) }
    },
  }
  const crowd = {
    name: 'chats at once',
    size: protocolName === 'llm' ? 50 : 100,
    aims: { 'lag p99 ms': 100 },
    async run(scope, size) {
      const { chats, pid } = await warmChats(scope, size)
      const { lags, onDelta } = lagMeter()
      const [count, before] = [protocolName === 'llm' ? 100 : 250, cpuMs(pid)]
      const heard = new Set()
      async function talk(chat, n) {
        // A client that sends them all in one go reads nothing for 0.2 s, and would measure that.
        await sleep(n)
        if (protocolName === 'llm') return stream(chat, count, 100)
        await chat.ask(`clock ${count} 20`, (delta) => {
          heard.add(n)
          onDelta(delta)
        })
        assert.equal(heard.size, size, 'all had begun before the first ended')
      }
      const peak = await peakMb(pid, () => Promise.all(chats.map(talk)))
      if (protocolName === 'acp') assert.equal(lags.length, count * size)
      return {
        'lag p99 ms': quantile(lags, 0.99),
        'CPU µs a chunk': ((cpuMs(pid) - before) * 1000) / (count * size),
        'peak MB': peak,
      }
    },
  }
  return [newChats, turns, burst, crowd].map((scenario) => ({
    ...scenario,
    name: `${channel}/${protocolName}: ${scenario.name}`,
  }))
}

export default Object.keys(PROTOCOLS).flatMap((protocol) =>
  Object.keys(CLIENTS).flatMap((channel) => scenariosOf(channel, protocol)),
)
