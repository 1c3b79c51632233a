import type { Sender } from '../../chat/messages.js'
import type { Person } from '../../store/people.js'
import type { Connector } from './connector.js'
import type { MessagingSettings } from './settings.js'

export interface Listed extends Person {
  source: 'command' | 'platform' | 'config'
}

export type Admitted = Omit<Listed, 'role'> & { role: Listed['role'] | 'guest' }

/** Everyone who is named anywhere. Of several entries for one person, the first counts. */
export function everyoneListed(
  stored: Person[],
  { allowFrom, ownerUserId }: MessagingSettings,
  platform: Pick<Connector, 'owner' | 'normalizeUserId'>,
): Listed[] {
  const normalized = (id: string): string => platform.normalizeUserId?.(id) ?? id
  const from = (source: Listed['source'], role: Person['role'], ids: (string | undefined)[]): Listed[] =>
    ids.flatMap((id) => (id && id !== '*' ? { id: normalized(id), role, source } : []))
  const owners = [
    ...from('platform', 'owner', [platform.owner]),
    ...from('config', 'owner', [ownerUserId ?? allowFrom[0]]),
  ]
  const rows = stored.map((person): Listed => ({ ...person, id: normalized(person.id), source: 'command' }))
  // Being allowed by a command takes nothing from someone who is an owner anyway.
  const byCommand = thoseThatCount(rows).filter(
    ({ id, role }) => role !== 'member' || !owners.some((owner) => owner.id === id),
  )
  return [...byCommand, ...owners, ...from('config', 'member', allowFrom)]
}

function thoseThatCount(listed: Listed[]): Listed[] {
  const seen = new Set<string>()
  return listed.filter(({ id }) => !seen.has(id) && seen.add(id))
}

/** Each person once, with the entry that counts, and `*` if all are admitted. */
export function whoIsAdmitted(listed: Listed[], settings: MessagingSettings): Admitted[] {
  const counting = thoseThatCount(listed)
  const everyone: Admitted = { id: '*', role: 'guest', source: 'config', name: null }
  return settings.allowFrom.includes('*') ? [...counting, everyone] : counting
}

/** `undefined` is a stranger. `ids` are all that the person goes by. */
export function roleOf(ids: string[], listed: Listed[], { allowFrom }: MessagingSettings): Sender['role'] | undefined {
  const role = listed.find(({ id }) => ids.includes(id))?.role
  if (role) return role === 'revoked' ? undefined : role
  return allowFrom.includes('*') ? 'guest' : undefined
}

export const hasOwner = (listed: Listed[]): boolean => thoseThatCount(listed).some(({ role }) => role === 'owner')
