import { open } from '../../../src/channels/lark/connector.js'
import { TIMING } from '../../../src/channels/lark/timing.js'
import { proxyAgents } from '../../../src/channels/messaging/proxy.js'
import { startLark } from '../../fakes/lark.js'
import { clearProxyVariables } from '../../fakes/proxy.js'
import { createHost } from '../host.js'

clearProxyVariables()

/** A fake whose clock moves only by `pass`, with the `host` of its connectors. */
export async function fakeLark(t, options = {}) {
  let time = Date.now()
  const lark = await startLark({ rateLimits: false, now: () => time, ...options })
  return {
    ...lark,
    host: createHost(t, lark),
    callsOf: (name) => lark.calls.filter((call) => call.name === name),
    pass(ms) {
      time += ms
      lark.deliverDue()
    },
  }
}

/** Runs a connector. `overrides` are members of its context. */
export async function run(lark, { timing = {}, settings = {}, proxy, ...overrides } = {}) {
  const { newContext, failureOf } = lark.host
  if (settings.appSecret) lark.secrets.push(settings.appSecret)
  const { context, seen, watch } = newContext({
    settings: { ...lark.channel, ...settings },
    commands: [{ name: 'status' }, { name: 'msg-start' }],
    agentFor: await proxyAgents(proxy),
    ...overrides,
  })
  const connector = await open(context, { ...TIMING, firstPauseMs: 1, ...timing })
  /** By its id, since each message is confirmed by itself and others may be on their way. */
  const read = (act) => lark.confirmed(act).then(() => seen.received.findLast(({ id }) => id === act.id))
  return { ...watch(connector.run()), connector, failureOf, read }
}

/** A fake, and a connector that is online with it. `chat` is the owner's private chat. */
export async function online(t, { fake, ...overrides } = {}) {
  const lark = await fakeLark(t, fake)
  const running = await run(lark, overrides)
  await lark.connected()
  return { lark, ...lark.users, chat: lark.chatOf(lark.users.owner), ...running }
}
