import { randomUUID } from 'node:crypto'
import { node } from './nodes.js'
import { lidOf } from './phones.js'

export function createGroups(devices, account) {
  const members = new Map()

  function change(group, action, user, after) {
    members.set(group, after)
    const news = node(action, {}, [node('participant', { jid: lidOf(user), phone_number: user })])
    const attrs = { from: group, id: randomUUID(), type: 'w:gp2', participant: lidOf(user), t: '1' }
    devices.current().link?.send(node('notification', attrs, [news]))
  }

  return {
    membersOf: (group) => members.get(group) ?? [],
    create(...users) {
      const group = `1203630000000${members.size}@g.us`
      members.set(group, [account, ...users])
      return group
    },
    join: (group, user) => change(group, 'add', user, [...members.get(group), user]),
    leave: (group, user) =>
      change(
        group,
        'remove',
        user,
        members.get(group).filter((member) => member !== user),
      ),

    describe(group) {
      if (!members.get(group)?.includes(account)) return node('error', { code: '403', text: 'forbidden' })
      const list = members.get(group).map((user) => node('participant', { jid: lidOf(user), phone_number: user }))
      return node('group', { id: group, subject: 'Team', addressing_mode: 'lid' }, list)
    },
  }
}
