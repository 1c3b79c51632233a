// What every messaging channel must do, as seen on the phone. Each platform runs it against its own fake.
import { approvalsSuite } from './approvals.js'
import { deliverySuite } from './delivery.js'
import { filesSuite } from './files.js'
import { intakeSuite } from './intake.js'
import { resilienceSuite } from './resilience.js'

export function channelSuite(t, platform) {
  // Most of the time goes to the platforms' pace.
  t.jobs = 3
  for (const suite of [deliverySuite, filesSuite, intakeSuite, approvalsSuite, resilienceSuite]) suite(t, platform)
}
