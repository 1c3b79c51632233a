// What a tool was given and what came of it, as blocks of code. Agents put anything in either.
import { structuredPatch } from 'diff'
import { commandOf } from '../../src/chat/describe.js'
import type { CodeProps } from '../markdown/code.js'

const DIFF_PATIENCE_MS = 200

function diffBlock(path: string, before: string, after: string): CodeProps {
  const patch = structuredPatch(path, path, before, after, '', '', { context: 3, timeout: DIFF_PATIENCE_MS })
  if (!patch) return { label: path, text: after }
  const hunks = patch.hunks.map(({ lines }) => lines.filter((line) => !line.startsWith('\\')).join('\n'))
  return { label: path, language: 'diff', text: hunks.join('\n@@\n') }
}

function plainBlocks(value: unknown): CodeProps[] {
  if (typeof value === 'string') return value ? [{ text: value }] : []
  const text = JSON.stringify(value ?? {}, null, 2)
  return text === '{}' ? [] : [{ language: 'json', text }]
}

function resultBlocks(result: unknown): CodeProps[] {
  if (Array.isArray(result)) return result.flatMap(resultBlocks)
  const { type, path, oldText, newText, content, text } = Object(result)
  if (type === 'diff') return [diffBlock(String(path), String(oldText ?? ''), String(newText ?? ''))]
  if (type === 'content') return resultBlocks(content)
  return plainBlocks(type === 'text' ? text : result)
}

function inputBlocks(input: unknown): CodeProps[] {
  const command = commandOf({ id: '', input })
  if (command) return [{ language: 'sh', text: command }]
  const { file_path: path, old_string: before, new_string: after } = Object(input)
  const isEdit = [path, before, after].every((field) => typeof field === 'string')
  return isEdit ? [diffBlock(path, before, after)] : plainBlocks(input)
}

export function detailsOf(input: unknown, result: unknown): CodeProps[] {
  const results = resultBlocks(result)
  // A diff says all that the input of an edit would.
  return results.some(({ language }) => language === 'diff') ? results : [...inputBlocks(input), ...results]
}
