import t from 'tap'
import { campaign } from './campaign.js'
import { breachesIn, check } from './check.js'
import { CHANNELS, FAULTS, planOf } from './plan.js'

const SIZE = { seed: Number(process.env.SEED ?? 1), messages: 120, faults: 14, chats: 4, rounds: 0 }

t.test('a seed fixes the plan', async (t) => {
  t.same(planOf(SIZE), planOf(SIZE))
  t.notSame(planOf(SIZE), planOf({ ...SIZE, seed: SIZE.seed + 1 }))
})

t.test(`a short campaign costs nothing (seed ${SIZE.seed})`, async (t) => {
  const record = await campaign(t, SIZE)
  t.same(breachesIn(check(record)), [])
  t.same([...new Set(record.strikes.map(({ fault }) => fault))], Object.keys(FAULTS), 'every kind of fault struck')
  t.ok(
    record.runs.some(({ merged }) => merged),
    'some messages were merged',
  )
  t.ok(
    record.chats.every(({ jobs }) => jobs.at(-1).calm),
    'every chat wrote in the calm',
  )
  t.ok(
    record.chats.some(({ jobs }) => jobs.some(({ passedOn }) => passedOn)),
    'some came by way of the phone',
  )
  const answered = record.chats.filter(({ seen }) => seen.some(({ type }) => type === 'answer'))
  t.same([...new Set(answered.map(({ channel }) => channel))], CHANNELS, 'every channel carried answers')
})
