import t from 'tap'
import { afterCrash, RESTART_POLICY } from '../../src/supervisor/restart-policy.js'

t.test('the delay doubles, until restarting is given up', async (t) => {
  const delays = Array.from({ length: 11 }, (_, earlier) => afterCrash(Array(earlier).fill(0), 0, 0).delayMs)
  t.same(delays, [25, 50, 100, 200, 400, 800, 1600, 3200, 6400, 12_800, undefined])
  t.equal(afterCrash([0, 0], 0, 1).delayMs, 120, 'with jitter')
})

t.test('crashes from before the period no longer count', async (t) => {
  t.same(afterCrash(Array(10).fill(0), RESTART_POLICY.periodMs, 0), { crashes: [RESTART_POLICY.periodMs], delayMs: 25 })
})
