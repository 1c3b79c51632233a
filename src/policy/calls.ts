// What a tool call says about itself.
import { hash } from 'node:crypto'
import { commandOf } from '../chat/describe.js'
import type { ToolCall } from '../chat/turn-events.js'
import type { Disk } from './disk.js'

const inputsNamed = (key: RegExp, call: ToolCall): string[] =>
  Object.entries(Object(call.input))
    .flatMap(([name, value]) => (key.test(name) ? value : []))
    .filter((value) => typeof value === 'string')

/** The paths that a call names. Not every agent repeats in `paths` what its input says. */
export function pathsOf(call: ToolCall): string[] {
  const inputs = inputsNamed(/^(file_?|absolute_?|dir_?|notebook_?)?paths?$/i, call)
  const diffs = (call.content ?? []).map((part) => part.type === 'diff' && part.path)
  return [...new Set([...(call.paths ?? []), ...inputs, ...diffs].filter((path) => typeof path === 'string'))]
}

/** Where a command is to run, if the call says so. */
export const workingFoldersOf = (call: ToolCall): string[] => inputsNamed(/^(cwd|workdir|directory|dir_?path)$/i, call)

/**
 * What "always" covers: the same command, or else the same kind of access to the same files, or else the same call.
 * A title identifies nothing, as the model may have written it.
 */
export function subjectOf(call: ToolCall, disk: Disk): string | undefined {
  const identity = identityOf(call, disk)
  return identity && hash('sha256', JSON.stringify([call.kind, call.name, identity]))
}

function identityOf(call: ToolCall, disk: Disk): object | undefined {
  const real = (paths: string[]): string[] => paths.map((path) => disk.locate(path).path)
  const command = commandOf(call)
  if (call.kind === 'execute') return command ? { command, folders: real(['.', ...workingFoldersOf(call)]) } : undefined
  const paths = real(pathsOf(call))
  if (paths.length > 0 && !command && (call.kind === 'read' || call.kind === 'edit')) return { paths }
  const identified = call.name || paths.length > 0 || Object.keys(Object(call.input)).length > 0
  return identified ? { paths, title: call.title, input: call.input, content: call.content } : undefined
}
