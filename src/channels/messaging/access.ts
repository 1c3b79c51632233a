// How the operator sees and changes who gets in, from the command line or the dashboard.
import type { Person } from '../../store/people.js'
import type { RemoteStore } from '../../store/remote.js'
import { type ChannelIdentity, userIdsOf } from '../registry.js'
import { type Admitted, everyoneListed, hasOwner, type Listed, whoIsAdmitted } from './roles.js'
import type { MessagingSettings } from './settings.js'

const ROLES = { allow: 'member', owner: 'owner', revoke: 'revoked' } as const

export type AccessChange = keyof typeof ROLES

type Channel = ChannelIdentity & { id: string }

const settingsOf = (channel: Channel): MessagingSettings => channel as unknown as MessagingSettings

/** As the doorkeeper has it. `owner` is whoever logged in, where that is known. */
export async function listedOn({ people }: RemoteStore, channel: Channel, owner?: string): Promise<Listed[]> {
  return everyoneListed(await people.of(channel.id), settingsOf(channel), { ...(await userIdsOf(channel)), owner })
}

export const admittedTo = async (store: RemoteStore, channel: Channel): Promise<Admitted[]> =>
  whoIsAdmitted(await listedOn(store, channel), settingsOf(channel))

/** The code makes an owner if there is none, and otherwise admits a member. */
export async function offerPairingCode(store: RemoteStore, channel: Channel): Promise<string> {
  return store.people.offerCode(channel.id, hasOwner(await listedOn(store, channel)) ? 'member' : 'owner')
}

/** Resolves with the person as they are listed from now on. An owner who is allowed stays an owner. */
export async function changeAccess(
  store: RemoteStore,
  channel: Channel,
  typedId: string,
  change: AccessChange,
): Promise<Person> {
  const id = (await userIdsOf(channel)).normalizeUserId?.(typedId) ?? typedId
  const isOwner = (await listedOn(store, channel)).find((person) => person.id === id)?.role === 'owner'
  const role = change === 'allow' && isOwner ? 'owner' : ROLES[change]
  await store.people.set(channel.id, { id, role })
  return { id, role }
}
