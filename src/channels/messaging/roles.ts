import type { Sender } from '../../chat/messages.js'
import type { Person } from '../../store/people.js'
import type { MessagingSettings } from './settings.js'

export interface Listed extends Person {
  source: 'command' | 'platform' | 'config'
}

/** Everyone who is named anywhere. Of several entries for one person, the first counts. */
export function everyoneListed(
  stored: Person[],
  { allowFrom, ownerUserId }: MessagingSettings,
  platformOwner?: string,
): Listed[] {
  const configuredOwner = ownerUserId ?? allowFrom[0]
  const from = (source: Listed['source'], role: Person['role'], ids: (string | undefined)[]): Listed[] =>
    ids.flatMap((id) => (id && id !== '*' ? { id, role, source } : []))
  const owners = [...from('platform', 'owner', [platformOwner]), ...from('config', 'owner', [configuredOwner])]
  // Being allowed by a command takes nothing from someone who is an owner anyway.
  const byCommand = stored.filter(({ id, role }) => role !== 'member' || !owners.some((owner) => owner.id === id))
  return [
    ...byCommand.map((person): Listed => ({ ...person, source: 'command' })),
    ...owners,
    ...from('config', 'member', allowFrom),
  ]
}

/** `undefined` is a stranger. `ids` are all that the person goes by. */
export function roleOf(ids: string[], listed: Listed[], { allowFrom }: MessagingSettings): Sender['role'] | undefined {
  const role = listed.find(({ id }) => ids.includes(id))?.role
  if (role) return role === 'revoked' ? undefined : role
  return allowFrom.includes('*') ? 'guest' : undefined
}

export const hasOwner = (listed: Listed[]): boolean =>
  listed.some(({ id, role }) => role === 'owner' && listed.find((first) => first.id === id)?.role === 'owner')
