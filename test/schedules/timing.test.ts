import t from 'tap'
import { phrases } from '../../src/chat/phrases/index.js'
import { planOf, requestIn } from '../../src/sessions/schedules/plan.js'
import { momentOf, nextRun } from '../../src/sessions/schedules/timing.js'

const NEW_YORK = 'America/New_York'
const iso = (at) => new Date(at).toISOString().slice(0, 16)

/** By default it is Monday, 08:00 in Shanghai. */
function plan(typed, now = '2027-01-04T00:00Z', timeZone = 'Asia/Shanghai') {
  const [, kind, text] = /^(\w+) ?(.*)$/s.exec(typed)
  const clock = { now: Date.parse(now), timeZone }
  return planOf(requestIn(kind, text, clock), clock, phrases.en)
}

function runs(cron, from, count) {
  let at = Date.parse(from)
  return Array.from({ length: count }, () => {
    at = nextRun(cron, at, NEW_YORK)
    return iso(at)
  })
}

t.test('times are read as people type them, and the prompt stays as it was', async (t) => {
  const prompt = '２  Things，\n"quoted" too'
  for (const [expected, ...forms] of [
    ['04T00:10', 'in 10m', 'in 600s', 'in 10 Minutes', 'in １０ｍ', 'in 10分钟后'],
    ['04T01:30', 'in 1h30m', 'in 1.5h', 'in 1 hour 30 minutes', 'at 9.30', 'at 9点半'],
    ['06T00:00', 'in 2d', 'at 2027-01-06 8:00 am', 'at 2027-01-06T08:00'],
    ['04T01:00', 'at 9:00', 'at 09:00', 'at 9am', 'at 9 A.M.', 'at ９：００', 'at 上午9点'],
    ['04T13:00', 'at 21:00', 'at 9pm', 'at 9:00 pm', 'at 晚上9点'],
    ['04T04:00', 'at 12pm'],
    ['04T16:00', 'at 12am', 'at 0:00', 'at 晚上12点', 'cron @daily'],
    ['05T00:00', 'at 8:00'],
    [
      '04T01:00',
      'cron "0 9 * * 1-5"',
      'cron “0 9 * * 1-5”',
      'cron ‘0 9 * * MON’',
      'cron 0 9 * * *',
      'cron 「０ ９ ＊ ＊ ＊」',
    ],
    ['04T00:05', 'cron "*/5 * * * *"'],
  ]) {
    for (const form of forms) {
      const made = plan(`${form} ${prompt}`)
      t.same([made.dueAt && iso(made.dueAt), made.prompt], [`2027-01-${expected}`, prompt], form)
    }
  }
})

t.test('what is refused gets the reason, and an example that works', async (t) => {
  for (const [reason, ...forms] of [
    [/not a length/, 'in', 'in soon x', 'in 10 x', 'in 0s x', 'in -5m x', 'in 3 months x'],
    [/not a time/, 'at 25:00 x', 'at 9:60 x', 'at 13pm x', 'at 9 x', 'at noonish x', 'at 2027-02-30 9:00 x'],
    [/not a cron/, 'cron', 'cron "" x', 'cron "0 9 * *" x', 'cron "61 * * * *" x', 'cron "* * * * * *" x'],
    [/not a cron/, 'cron "0 9 * * * x', 'cron "2027-05-01T09:00:00" x'],
    [/has passed/, 'at 2026-01-01 9:00 x'],
    [/366 days/, 'in 367d x', `in ${'9'.repeat(400)}d x`, 'at 2030-01-01 9:00 x'],
    [/5 minutes apart/, 'cron "* * * * *" x', 'cron "0,58 9,10 1 6 *" x'],
    [/never comes/, 'cron "0 0 30 2 *" x'],
    [/prompt must follow/, 'in 10m', 'at 9 pm', 'cron "0 9 * * *"'],
  ]) {
    for (const form of forms) {
      t.match(plan(form), reason, form.slice(0, 40))
      t.type(plan(plan(form).split('/schedule ')[1]).dueAt, 'number')
    }
  }
  t.match(plan(`in 1m ${'x'.repeat(4001)}`), /4000 characters/)
})

t.test('a time of day keeps to the wall clock, and comes once on the days that the clocks change', async (t) => {
  t.same(runs('0 9 * * *', '2027-03-13T00:00Z', 2), ['2027-03-13T14:00', '2027-03-14T13:00'])
  t.same(runs('30 2 * * *', '2027-03-13T12:00Z', 2), ['2027-03-14T07:00', '2027-03-15T06:30'], 'a skipped hour')
  t.same(runs('30 1 * * *', '2027-11-06T12:00Z', 2), ['2027-11-07T05:30', '2027-11-08T06:30'], 'a repeated hour')
  t.same(runs('30 1 * * *', '2027-11-07T06:10Z', 1), ['2027-11-08T06:30'], 'asked within the repeated hour')
  t.same(runs('0 * * * *', '2027-11-07T04:30Z', 3), ['2027-11-07T05:00', '2027-11-07T06:00', '2027-11-07T07:00'])
  t.equal(iso(plan('at 9am x', '2027-03-13T15:00Z', NEW_YORK).dueAt), '2027-03-14T13:00')
  t.equal(iso(plan('in 1d x', '2027-03-13T15:00Z', NEW_YORK).dueAt), '2027-03-14T15:00', 'a delay is elapsed time')
  t.equal(iso(plan('cron "0 0 29 2 *" x').dueAt), '2028-02-28T16:00')
  t.equal(momentOf(Date.parse('2027-03-14T13:00Z'), NEW_YORK), '2027-03-14 09:00 (America/New_York)')
})
