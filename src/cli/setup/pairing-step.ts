import { log } from '@clack/prompts'
import { GatewayError } from '../../base/errors.js'
import { SECOND } from '../../base/time.js'
import { listedOn } from '../../channels/messaging/access.js'
import { hasOwner } from '../../channels/messaging/roles.js'
import type { ChannelConfig, Config } from '../../config/config.js'
import { runningRecord } from '../../control/client.js'
import { Gateway } from '../../supervisor/gateway.js'
import type { LogSink } from '../../supervisor/logs.js'
import { terminalOperator } from '../operator.js'
import { printable } from '../output.js'
import { withStore } from '../store.js'
import { withoutSpares } from './agent-trial.js'
import { confirm } from './prompts.js'
import { interruptible, until } from './waiting.js'

const CONFIRMATION_MS = 5 * SECOND

const showTrouble: LogSink = ({ level, message }) => {
  if (level === 'warn' || level === 'error') log.warn(printable(message))
}

/** Gives a channel its owner, unless the config, the platform or an earlier pairing has. */
export async function pairingStep(config: Config, channel: ChannelConfig, platformOwner?: string): Promise<void> {
  const { name } = config.gateway
  if (hasOwner(await withStore(name, (store) => listedOn(store, channel, platformOwner)))) return
  if (await runningRecord(name)) {
    const code = await withStore(name, ({ people }) => people.offerCode(channel.id, 'owner'))
    return log.info(`Once the running gateway has this channel, send its bot this to become the owner: /pair ${code}`)
  }
  if (await confirm('The bot answers nobody until it has an owner. Pair with it now?', true))
    log.success(`Paired with ${printable(await interruptible((signal) => pair(config, channel.id, signal)))}.`)
  else log.info('Each start shows the code to pair with, until someone has.')
}

/** Runs the real gateway with this one channel, so that whatever else arrives meanwhile is stored as ever. */
async function pair(config: Config, channelId: string, signal: AbortSignal): Promise<string> {
  const options = { sink: showTrouble, operator: terminalOperator }
  const gateway = await Gateway.start({ ...config, agents: withoutSpares(config) }, options)
  try {
    const { people, outbox, ledger } = gateway.services.store.tables
    const lastReply = outbox.latestSeq()
    const owner = await until(async () => {
      if ((await gateway.status()).actors.some(({ state }) => state === 'failed'))
        throw new GatewayError('CHANNEL_FAILED', `${channelId} has stopped.`)
      return people.of(channelId).find(({ role }) => role === 'owner')
    }, signal)
    // The bot's confirmation would otherwise wait for the next start.
    const confirmed = (): boolean => outbox.latestSeq() > lastReply && outbox.depth() + ledger.depth() === 0
    await until(confirmed, AbortSignal.timeout(CONFIRMATION_MS)).catch(() => {})
    return owner.name ?? owner.id
  } finally {
    await gateway.stop()
  }
}
