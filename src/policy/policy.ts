import { hasPosixShell } from '../os/shell.js'
import { type Act, breakDown } from './acts.js'
import type { Location } from './disk.js'
import { type Action, type Circumstances, concerns, matches, mayName, names, type Rule } from './rules.js'
import type { ReadScript } from './shell/part.js'

export interface Policy {
  default: Action
  rules: Rule[]
  /** Programs that always ask. */
  shellConfirmList: string[]
  approvalTimeoutMs: number
}

export interface Request extends Circumstances {
  /** Whether someone has said "always" to the same call in this conversation. */
  standing: boolean
  /** Without it, no command can be seen through. */
  readScript?: ReadScript
}

export interface Decision {
  action: Action
  /** Holds nothing of the call, so it can be logged. */
  reason: string
  /** A person is asked each time, whatever was said before. */
  everyTime?: boolean
}

/** The shell parser, if this policy has a use for it and the platform's shell is one that it reads. */
export async function scriptReaderFor(policy: Policy, platform?: NodeJS.Platform): Promise<ReadScript | undefined> {
  const needed =
    policy.shellConfirmList.length > 0 ||
    policy.rules.some((rule) => rule.command || rule.path || rule.action === 'allow')
  return needed && hasPosixShell(platform) ? (await import('./shell/parse.js')).readScript : undefined
}

/** Each act of the call is decided on its own, and the strictest decision stands. */
export function decide(policy: Policy, request: Request): Decision {
  const { acts, mentioned, matched } = breakDown(request.call, request.disk, request.readScript)
  const given = (files: Location[]): Decision => strictestOn(acts, files, policy, request)
  const asWritten = given(mentioned)
  // `ls *` beside a denied file is harmless and `cat *` is not, so a person tells them apart.
  const reachesTooFar = (): boolean =>
    !matched || (matched.length > 0 && given([...mentioned, ...matched]).action !== 'allow')
  const decision = asWritten.action === 'allow' && reachesTooFar() ? WIDE_PATTERN : asWritten
  const settled = request.standing && decision.action === 'require_approval' && !decision.everyTime
  return settled ? { action: 'allow', reason: 'always allowed here' } : decision
}

const WIDE_PATTERN: Decision = {
  action: 'require_approval',
  reason: 'a pattern may stand for a file that is held back',
}

function strictestOn(acts: Act[], mentioned: Location[], policy: Policy, request: Request): Decision {
  if (mentioned.some(({ place }) => place === 'closed')) return { action: 'deny', reason: "the gateway's own files" }

  const rules = policy.rules.filter((rule) => concerns(rule, request, mentioned))
  return acts
    .flatMap((act) =>
      [verdictOn(act, rules, policy, request) ?? [], doubtAbout(act, rules, policy, request) ?? []].flat(),
    )
    .reduce((worst, next) => (strictness(next) > strictness(worst) ? next : worst))
}

const strictness = ({ action, everyTime }: Decision): number =>
  ({ allow: 0, require_approval: everyTime ? 2 : 1, deny: 3 })[action]

function verdictOn(act: Act, rules: Rule[], policy: Policy, { call, disk }: Request): Decision | undefined {
  const { part, file } = act
  const by = (rule: Rule): Decision => ({ action: rule.action, reason: `policy.rules[${policy.rules.indexOf(rule)}]` })
  const matching = rules.filter((rule) => matches(rule, act, disk))

  const denial = matching.find(({ action }) => action === 'deny')
  if (denial) return by(denial)
  if (part && policy.shellConfirmList.some((glob) => names(glob, part))) {
    return { action: 'require_approval', reason: 'policy.shellConfirmList', everyTime: true }
  }
  if (matching[0]) return by(matching[0])
  if (call.kind === 'read' && file?.place === 'inside')
    return { action: 'allow', reason: "reading in the agent's directory" }
  return part?.sight === 'guessed' ? undefined : { action: policy.default, reason: 'policy.default' }
}

/** A command that could turn out to be one that the policy holds back goes to a person, whatever the default. */
function doubtAbout(act: Act, rules: Rule[], policy: Policy, { disk }: Request): Decision | undefined {
  const { part } = act
  if (part?.certain === undefined) return undefined
  const mayHit = (action: Action, among: Rule[]): boolean =>
    among.some((rule) => rule.action === action && rule.command !== undefined && mayName(rule.command, part))
  const firstMatch = rules.findIndex((rule) => matches(rule, act, disk))

  const everyTime = mayHit('deny', rules) || policy.shellConfirmList.some((glob) => mayName(glob, part))
  return everyTime || mayHit('require_approval', firstMatch < 0 ? rules : rules.slice(0, firstMatch))
    ? { action: 'require_approval', reason: 'cannot tell what the command runs', everyTime }
    : undefined
}
