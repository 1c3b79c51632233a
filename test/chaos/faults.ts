// Each fault gets the world, a chat to aim at, and a seeded number for any further choice.

import { kill } from '../support/home.js'
import { PLATFORMS } from '../support/platforms.js'
import { eventually } from '../support/waiting.js'
import { PLATFORM_NAMES } from './plan.js'

const oneOf = (list, pick) => list[pick % list.length]

const CUTS = {
  telegram: (fake) => fake.fail('getUpdates', 'lose-answer'),
  lark: (fake) => fake.dropLinks(),
  wechat: (fake) => fake.endPoll('hang-up'),
  whatsapp: (fake) => fake.connected().then(() => fake.closeWith()),
}

/** If none is running, one is woken. */
async function someConversation(world, chat, pick) {
  const running = async () => {
    const { actors } = await world.gateway.call('status')
    return oneOf(
      actors.filter(({ name, state }) => name.startsWith('session/') && state === 'running'),
      pick,
    )
  }
  if (!(await running())) world.write(chat, 'slow')
  return eventually(running)
}

/** Has the thread of an actor throw, and resolves with the actor's status from before, once that thread is gone. */
export async function throwIn({ gateway }, name) {
  const before = await gateway.sabotage(name, 'throw')
  await eventually(async () => (await gateway.actor(name))?.threadId !== before.threadId)
  return before
}

export const STRIKES = {
  async 'gateway killed'(world) {
    const startedAt = await world.killAndRestart()
    return { restartedAt: Date.now() - (performance.now() - startedAt) }
  },

  async 'channel terminated'(world, { channel }) {
    await world.gateway.call('restart', `channel/${channel}`, true)
    return { channel }
  },

  async 'channel threw'(world, { channel }) {
    await throwIn(world, `channel/${channel}`)
    return { channel }
  },

  async 'conversation terminated'(world, chat, pick) {
    await world.gateway.call('restart', (await someConversation(world, chat, pick)).name, true)
  },

  'conversation threw': async (world, chat, pick) => throwIn(world, (await someConversation(world, chat, pick)).name),

  async 'agent killed'(world, chat, pick) {
    const anAgent = () => {
      const alive = world.home.pids()
      return oneOf(
        world.home.journal('spawn').filter(({ pid }) => alive.includes(pid)),
        pick,
      )
    }
    if (!anAgent()) world.write(chat, 'slow')
    const { pid } = await eventually(anAgent)
    kill(pid)
    return { pid }
  },

  'agent hung': (world, chat) => world.write(chat, 'hang'),

  'platform error'(world, _chat, pick) {
    const platform = oneOf(PLATFORM_NAMES, pick)
    const kind = oneOf(PLATFORMS[platform].passingFaults, pick >> 2)
    world.fakes[platform].failSends(kind, 1 + ((pick >> 4) % 2))
  },

  redelivery(world, aimedAt, pick) {
    // A server that repeats nothing sends no copies either.
    const chat = aimedAt.hasGap ? world.chats[aimedAt.channel][0] : aimedAt
    chat.writeAgain(oneOf(chat.jobs.slice(-3), pick) ?? world.write(chat, 'quick'))
  },

  async 'connection cut'(world, { channel }) {
    if (CUTS[channel]) await CUTS[channel](world.fakes[channel])
    else for (const chat of world.chats[channel]) chat.cut()
  },
}
