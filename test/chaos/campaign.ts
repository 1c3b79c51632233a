import { setTimeout as sleep } from 'node:timers/promises'
import { balanceOf } from './balance.js'
import { STRIKES } from './faults.js'
import { CHANNELS, calmOf, planOf } from './plan.js'
import { timeRecoveries } from './recovery.js'
import { World } from './world.js'

/** A message that has waited this long no longer holds up new ones. */
const HOLD_UP_MS = 8000
/** What has not come after this long without anything else coming is lost. */
const PATIENCE_MS = 75_000
/** Time for a repeat to show up, and for a file that waits for its words to run. */
const AFTERMATH_MS = 3500

/** `size` is `seed`, `messages`, `faults`, `chats` on each channel, and `rounds` of timed recoveries. */
export async function campaign(t, size, onProgress = () => {}) {
  const world = await World.start(t, size.chats)
  let striking

  for (const { at, channel, chat: number, kind, fault, pick, afterMs } of planOf(size)) {
    const chat = world.chats[channel][number]
    if (fault) {
      // Faults come one at a time, and people write on through each.
      await striking
      striking = sleep(afterMs)
        .then(() => world.record(fault, () => STRIKES[fault](world, chat, pick)))
        .catch((error) => world.surprises.push(`"${fault}" did not go as planned: ${error.message}`))
    } else await writePaced(world, chat, kind)
    onProgress(at)
  }
  await striking
  await settle(world)

  // Among so many faults nearly any failure finds an excuse. From here on none does.
  for (const { channel, chat, kind } of calmOf(size)) {
    await writePaced(world, world.chats[channel][chat], kind, { calm: true })
  }
  await settle(world)

  const recoveries = await timeRecoveries(world, size.rounds)
  if (size.rounds > 0) await settle(world)
  return { ...(await world.finish()), recoveries, log: world.gateway.lines }
}

async function writePaced(world, ...message) {
  while (world.waiting(HOLD_UP_MS) >= world.everyChat.length) await sleep(20)
  world.write(...message)
  await sleep(10)
}

/** Nobody writes any more, so that nothing which is stuck gets a push. */
async function settle(world) {
  await Promise.all(CHANNELS.map((channel) => world.online(channel)))
  await sleep(AFTERMATH_MS)
  let fewest = Number.POSITIVE_INFINITY
  for (let deadline = Number.POSITIVE_INFINITY; fewest > 0 && Date.now() < deadline; await sleep(250)) {
    await world.markIntake()
    world.markTurns()
    await world.lookEverywhere()
    const open = world.everyChat.flatMap((chat) => balanceOf(chat).unanswered).length
    if (open < fewest) deadline = Date.now() + PATIENCE_MS
    fewest = Math.min(fewest, open)
  }
}
