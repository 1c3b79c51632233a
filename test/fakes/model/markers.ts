// Decides what a request is answered with, from the markers in it.
import { sampleOf, shellInput } from './samples.js'

const MARKER = /\[\[(echo|slow|shell|tool|loop|status|flaky) (.*)\]\]/g
const SHELL_TOOL = /^(bash|shell|shell_command|run_shell_command|exec_command)$/i

/** The marker in force, and the tool results since. Agents add user text, so all that is unanswered is searched. */
export function currentTurn(messages) {
  const unanswered = messages.slice(
    messages.findLastIndex(({ role, calls }) => role === 'assistant' && !calls.length) + 1,
  )
  const markersIn = ({ role, text }) => (role === 'user' ? [...text.matchAll(MARKER)] : [])
  const at = unanswered.findLastIndex((entry) => markersIn(entry).length)
  return {
    marker: at < 0 ? undefined : markersIn(unanswered[at]).at(-1)[0],
    results: unanswered.slice(at + 1).flatMap(({ role, text }) => (role === 'tool' ? text : [])),
  }
}

function splitWord(text) {
  const [word, ...rest] = text.split(' ')
  return [word, rest.join(' ')]
}

const forbidsTools = (body) =>
  /^none$/i.test(body.tool_choice?.type ?? body.tool_choice ?? body.toolConfig?.functionCallingConfig?.mode)

/** What to do about a request: {status}, {call} or {pieces, gapMs}. */
export function decide({ body, marker, results, tools, outputSchema }, alreadyFailed) {
  const say = (text) => ({ pieces: text.split(/(?<= )/) })
  const call = (tool, input) =>
    tool && !forbidsTools(body) ? { call: { name: tool.name, input: input(tool) } } : say('no such tool was offered')
  if (outputSchema) return say(JSON.stringify(sampleOf(outputSchema)))
  if (!marker) return say('ok')

  const [verb, args] = splitWord(marker.slice(2, -2))
  const [first, rest] = splitWord(args)
  if (verb === 'echo') return say(args)
  if (verb === 'slow') return { pieces: Array.from({ length: Number(first) }, (_, i) => `w${i} `), gapMs: Number(rest) }
  if (verb === 'status') return { status: Number(first) }
  if (verb === 'flaky') {
    // A call for a title offers no tools, and must not use up the failure meant for the turn itself.
    const attempt = `${marker} ${tools.length > 0}`
    if (alreadyFailed.has(attempt)) return say(rest)
    alreadyFailed.add(attempt)
    return { status: Number(first) }
  }
  if (results.length && verb !== 'loop') return say(`result: ${results.at(-1)}`)
  if (verb === 'shell')
    return call(
      tools.find(({ name }) => SHELL_TOOL.test(name)),
      (tool) => shellInput(tool, args),
    )
  return call(
    tools.find(({ name }) => name === first),
    () => JSON.parse(rest || '{}'),
  )
}
