import { createHash } from 'node:crypto'
import { commandOf } from '../chat/describe.js'
import type { ToolCall } from '../chat/turn-events.js'
import type { Place } from './territory.js'

export const ACTIONS = ['allow', 'deny', 'require_approval'] as const
export type Action = (typeof ACTIONS)[number]

export interface Policy {
  default: Action
  approvalTimeoutMs: number
}

export interface Request {
  call: ToolCall
  /** Where each path of the call leads. */
  places: Place[]
  /** Whether someone has said "always" to the same call in this conversation. */
  standing: boolean
}

export interface Decision {
  action: Action
  reason: string
}

export function decide(policy: Policy, { call, places, standing }: Request): Decision {
  if (places.includes('closed')) return { action: 'deny', reason: "the gateway's own files" }
  if (call.kind === 'read' && !commandOf(call) && places.length > 0 && places.every((place) => place === 'inside')) {
    return { action: 'allow', reason: "reading in the agent's directory" }
  }
  if (standing && policy.default === 'require_approval') return { action: 'allow', reason: 'always allowed here' }
  return { action: policy.default, reason: 'policy.default' }
}

/** The paths that a call names. Not every agent repeats in `paths` what its input says. */
export function pathsOf(call: ToolCall): string[] {
  const inputs = Object.entries(Object(call.input)).filter(([key]) => /^(file_?|absolute_?|dir_?)?path$/i.test(key))
  const diffs = (call.content ?? []).map((part) => part.type === 'diff' && part.path)
  const named = [...(call.paths ?? []), ...inputs.map(([, value]) => value), ...diffs]
  return [...new Set(named.filter((path) => typeof path === 'string'))]
}

/** What "always" covers: the same command, or else the same kind of access to the same files, or else the same call. */
export function subjectOf(call: ToolCall): string {
  const paths = pathsOf(call)
  const onFiles = paths.length > 0 && (call.kind === 'read' || call.kind === 'edit')
  const what = commandOf(call) ?? (onFiles ? paths : [call.title, call.input, call.content])
  return createHash('sha256')
    .update(JSON.stringify([call.kind, what]))
    .digest('hex')
}
