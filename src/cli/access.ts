import { GatewayError } from '../base/errors.js'
import { type AccessChange, admittedTo, changeAccess, offerPairingCode } from '../channels/messaging/access.js'
import { isMessaging } from '../channels/registry.js'
import type { ChannelConfig } from '../config/config.js'
import type { RemoteStore } from '../store/remote.js'
import { channelNamed, configured } from './configured.js'
import type { CommonOptions } from './options.js'
import { report, table } from './output.js'
import { withStore } from './store.js'

const RESULTS = { member: 'is admitted to', owner: 'is an owner of', revoked: 'is shut out of' }

type Action = 'list' | 'pair' | AccessChange

export async function access(
  action: Action,
  channelId: string | undefined,
  user: string | undefined,
  options: CommonOptions,
): Promise<void> {
  const config = await configured(options)
  const channels = config.channels.filter(isMessaging)
  const named = (): ChannelConfig => channelNamed(channels, channelId, 'messaging channel')
  await withStore(config.gateway.name, async (store) => {
    if (action === 'list') return list(store, channelId ? [named()] : channels, options)
    const { id: channel } = named()
    if (action === 'pair') {
      const code = await offerPairingCode(store, named())
      return report(
        options,
        { channel, code },
        () =>
          `Send this to the bot of ${channel}: /pair ${code}\nIt works once. It makes an owner if there is none, and otherwise admits a member within a day.`,
      )
    }
    const typed = user?.trim()
    if (!typed || typed === '*')
      throw new GatewayError('USAGE', `Name one person: tia-gateway access ${action} ${channel} USER_ID`)
    const { id, role } = await changeAccess(store, named(), typed, action)
    report(options, { channel, id, role }, () => `${id} ${RESULTS[role]} ${channel}.`)
  })
}

async function list(store: RemoteStore, channels: ChannelConfig[], options: CommonOptions): Promise<void> {
  const people = []
  for (const channel of channels) {
    const admitted = await admittedTo(store, channel)
    people.push(...admitted.map((person) => ({ channel: channel.id, ...person })))
  }
  const rows = people.map(({ channel, id, role, source, name }) => [channel, id, role, source, name ?? ''])
  const footnote = 'Whoever logged in to a WeChat or WhatsApp channel is its owner too.'
  report(
    options,
    { people },
    () =>
      `${rows.length > 0 ? table([['CHANNEL', 'USER', 'ROLE', 'BY', 'NAME'], ...rows]) : 'Nobody is listed.'}\n${footnote}`,
  )
}
