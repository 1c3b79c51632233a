import { diskOf } from '../../src/policy/disk.js'
import { decide } from '../../src/policy/policy.js'
import { readScript } from '../../src/policy/shell/parse.js'

export const ASK = 'require_approval'

export const allow = (command) => ({ action: 'allow', command })
export const deny = (command) => ({ action: 'deny', command })
export const shell = (command) => ({ kind: 'execute', input: { command } })
export const policyOf = (keys) => ({ default: ASK, rules: [], shellConfirmList: [], ...keys })

export const diskIn = ({ workspace, path }) =>
  diskOf(
    { cwd: workspace, closed: [`${path}/.state`, `${workspace}/my config.json`], granted: [`${path}/.state/own`] },
    path,
  )

const NO_DISK = { spell: (path) => path, locate: (path) => ({ place: 'outside', path }), list: () => [] }

/** The action for a call, or for a shell command. Nothing is run. */
export function judge(keys, call, request = {}) {
  const whole = { id: 'call', ...(call.constructor === Object ? call : shell(call)) }
  return decide(policyOf(keys), {
    call: whole,
    sender: 'tg:42',
    disk: NO_DISK,
    standing: false,
    readScript,
    ...request,
  }).action
}
