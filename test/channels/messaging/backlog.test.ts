import t from 'tap'
import { Backlog } from '../../../src/channels/messaging/delivery/backlog.js'

const part = (batch, kind = 'answer') => ({ batch, kind, state: 'pending' })

/** Works the backlog off, with the chat taking what `takes` says, and returns what was tried. */
function attempts(backlog, takes) {
  const tried = []
  for (let send = backlog.next; send; send = backlog.next) {
    tried.push(send.batch)
    if (takes(send)) {
      backlog.setState([send], 'sent')
      backlog.noteSuccess()
    } else backlog.park(send, true)
  }
  return tried
}

t.test('a chat that refuses everything costs no more with each reply, and gets them all in order later', async (t) => {
  const backlog = new Backlog([])
  const names = Array.from({ length: 100 }, (_, n) => `reply ${n}`)
  const costs = names.map((name) => {
    backlog.add([part(name)])
    return attempts(backlog, () => false).length
  })
  t.equal(Math.max(...costs), 4)
  backlog.unpark()
  t.same(
    attempts(backlog, () => true),
    names,
  )
})

t.test('replies that are refused for good keep back no parked one behind them', async (t) => {
  const backlog = new Backlog(['bad 1', 'bad 2', 'bad 3', 'good'].map((name) => part(name)))
  attempts(backlog, () => false)
  backlog.add([part('new')])
  t.same(attempts(backlog, ({ batch }) => !batch.startsWith('bad')).slice(3), ['new', 'good'])
})

t.test('the rest of an answer goes on without a refused part, and the rest of a question does not', async (t) => {
  for (const [kind, tried] of Object.entries({ answer: ['long', 'line', 'long'], question: ['long', 'line'] })) {
    const refused = part('long', kind)
    const backlog = new Backlog([refused, part('long', kind), part('line', 'progress')])
    t.same(
      attempts(backlog, (send) => send !== refused),
      tried,
    )
  }
})
