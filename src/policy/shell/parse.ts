// Takes a Bash script apart. Only syntax that is listed here as harmless leaves a part clear.
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash'
import { ANY_PROGRAM, guessesAmong, NOT_A_COMMAND, type Part } from './part.js'
import { roughGuesses, unreadable } from './rough.js'
import { hasLiveIndex, isUnforeseeable, runsOthers } from './runners.js'

type NodeTypes = readonly SyntaxNode['type'][]

const SEQUENCING: NodeTypes = ['Script', 'Statement', 'AndOr', 'Pipeline', 'Time', 'Negation', 'CompoundList']
const GROUPING: NodeTypes = ['Subshell', 'BraceGroup', 'If', 'Elif', 'While']
const FIXED_TEXT: NodeTypes = ['Word', 'Literal', 'SingleQuoted', 'DoubleQuoted', 'AnsiCQuoted']
const FILE_NAMES: NodeTypes = [...FIXED_TEXT, 'Glob']
const HARMLESS: NodeTypes = [...SEQUENCING, ...GROUPING, ...FILE_NAMES]

/** Bounds the work on scripts inside the arguments of scripts. */
const MAX_SCRIPTS = 64

export function readScript(script: string): Part[] {
  const scripts = new Set([script])
  const parts: Part[][] = []
  // The set grows while it is read.
  for (const next of scripts) {
    const found = parts.length < MAX_SCRIPTS ? partsOf(next, scripts) : unreadable(next)
    parts.push(next === script ? found : found.map((part) => ({ ...part, sight: 'guessed' })))
  }
  return parts.flat()
}

/** Adds to `scripts` those that this one may hand to another shell. */
function partsOf(script: string, scripts: Set<string>): Part[] {
  const nodes = nodesOf(script)
  const parts = nodes.flatMap((node) => (node.type === 'Command' ? partsOfCommand(node, scripts) : partsOfSyntax(node)))
  const failed = nodes.length === 0 || nodes.some((node) => 'errors' in node && node.errors?.length)
  // Shells disagree with the parser, and with each other, about control characters.
  return failed || /[^\P{Cc}\t\n]/u.test(script) ? [...parts, ...unreadable(script)] : parts
}

/** None, if the script is nested too deeply for the stack. */
function nodesOf(script: string): SyntaxNode[] {
  try {
    return flatten(parse(script))
  } catch {
    return []
  }
}

function flatten(node: SyntaxNode, all: SyntaxNode[] = []): SyntaxNode[] {
  all.push(node)
  forEachChild(node, (child) => flatten(child, all))
  return all
}

const consistsOf = (types: NodeTypes, node: SyntaxNode): boolean =>
  flatten(node).every(({ type }) => types.includes(type))

const hasGlob = (node: SyntaxNode): boolean => flatten(node).some(({ type }) => type === 'Glob')

function partsOfSyntax(node: SyntaxNode): Part[] {
  // `PAGER=rm git log` runs the value.
  if (node.type === 'Assignment')
    return [NOT_A_COMMAND, ...roughGuesses(node.value.type === 'Word' ? node.value.value : node.text)]
  if (node.type === 'Word' && hasLiveIndex(node.value)) return unreadable(node.value)
  // zsh runs code in `*(e:…:)`, and Bash in `${x@P}`.
  if (node.type === 'ExtendedGlob' || (node.type === 'ParameterExpansion' && node.operation?.type === 'Transform'))
    return unreadable(node.text)
  return HARMLESS.includes(node.type) ? [] : [NOT_A_COMMAND]
}

function partsOfCommand({ name, args, prefix, redirects }: Command, scripts: Set<string>): Part[] {
  if (!name) return [NOT_A_COMMAND]
  const written = [name, ...args]
  const words = written.map((word) => (word.type === 'Word' ? word.value : word.text))
  const firstExpanded = written.findIndex((word) => word.type === 'Word' && !consistsOf(FIXED_TEXT, word))
  const certain = firstExpanded < 0 ? undefined : firstExpanded

  if (runsOthers(words, certain !== undefined)) {
    const unforeseeable = certain !== undefined || words.some((_, index) => isUnforeseeable(words, index))
    for (const script of [...words.slice(1).flatMap(scriptInArgument), ...redirects.flatMap(inputOf)])
      scripts.add(script)
    return [{ words, sight: 'obscured' }, ...guessesAmong(words.slice(1)), ...(unforeseeable ? [ANY_PROGRAM] : [])]
  }
  // Such a name could pass for another under a glob.
  const misleading = certain === 0 || /\s|\.\.|^=/.test(name.value)
  const bare = prefix.length + redirects.length === 0 && written.every((word) => consistsOf(FILE_NAMES, word))
  const patterns = written.flatMap((word) => (word.type === 'Word' && hasGlob(word) ? word.value : []))
  return [{ words, sight: bare && !misleading ? 'clear' : 'obscured', certain, patterns }]
}

/** An argument may be a whole script, also when joined to its option. */
function scriptInArgument(argument: string): string[] {
  const value = argument.replace(/^(--[\w-]+=|-[Sc])/, '')
  return value !== argument || /[^\w./:@%+-]/.test(value) ? [value] : []
}

function inputOf(redirect: Redirection): string[] {
  if (redirect.type === 'HereDoc') return [redirect.body.text]
  return redirect.type === 'HereString' && redirect.target ? [redirect.target.value] : []
}
