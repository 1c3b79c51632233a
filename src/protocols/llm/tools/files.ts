import { mkdir, readFile, stat, writeFile } from 'node:fs/promises'
import { dirname } from 'node:path'
import * as z from 'zod'
import { sizeOf } from '../../../chat/phrases/figures.js'
import { resolvePath } from '../../../os/home.js'
import { realPath, under } from '../../../os/paths.js'
import type { OpenRequest } from '../../agent.js'
import { type Action, describeTool, MAX_OUTPUT_LENGTH, type Tool } from './tool.js'

const MAX_FILE_BYTES = 32 * 2 ** 20

const path = z.string().min(1).describe('Absolute, or relative to the working directory')
const read = describeTool('read_file', 'Reads a text file, or a range of its lines.', {
  path,
  offset: z.number().min(1).default(1).describe('The first line'),
  limit: z.number().min(1).default(2000).describe('How many lines'),
})
const write = describeTool('write_file', 'Creates or replaces a text file, and creates its folder.', {
  path,
  content: z.string(),
})
const edit = describeTool('edit_file', 'Replaces old_text, which must occur exactly once unless replace_all is set.', {
  path,
  old_text: z.string().min(1),
  new_text: z.string(),
  replace_all: z.boolean().default(false),
})

export function fileTools({ territory, judge }: OpenRequest): Tool[] {
  const resolve = (written: string): string => {
    const { cwd } = territory()
    return realPath(written.startsWith('~') ? resolvePath(cwd, written) : under(cwd, written))
  }
  return [
    read((input) => {
      const path = resolve(input.path)
      return onFile('Read', { ...input, path }, async () => linesOf(await readText(path), input.offset, input.limit))
    }),
    write(async (input) => {
      const path = resolve(input.path)
      const found = await stat(path).catch(() => undefined)
      // The diff is in the chat before anyone has approved, so it must not be a way to read.
      const mayQuote = found && judge({ id: 'read_file', name: 'read_file', kind: 'read', paths: [path] }) === 'allow'
      const unquoted = found?.isFile() ? `[… ${sizeOf(found.size)} …]` : null
      const oldText = mayQuote ? await readText(path).catch(() => unquoted) : unquoted
      const action = onFile('Write', { ...input, path }, () => writeText(path, input.content))
      return { ...action, content: [{ type: 'diff', path, oldText, newText: input.content }] }
    }),
    edit((input) => {
      const path = resolve(input.path)
      const { old_text: oldText, new_text: newText, replace_all: everywhere } = input
      const action = onFile(everywhere ? 'Edit every match in' : 'Edit', { ...input, path }, async () =>
        writeText(path, replaced(await readText(path), oldText, newText, everywhere)),
      )
      return { ...action, content: [{ type: 'diff', path, oldText, newText }] }
    }),
  ]
}

/** `input.path` has no links in it, and is used only if that is still so after the wait for permission. */
function onFile(
  verb: 'Read' | 'Write' | 'Edit' | 'Edit every match in',
  input: { path: string },
  work: () => Promise<string>,
): Action {
  const { path } = input
  return {
    title: `${verb} ${path}`,
    kind: verb === 'Read' ? 'read' : 'edit',
    input,
    paths: [path],
    async run() {
      if (realPath(path) !== path) throw new Error(`${path} now leads somewhere else, so it was left alone.`)
      return work()
    },
  }
}

async function readText(path: string): Promise<string> {
  const found = await stat(path)
  // A pipe or a device might never end.
  if (!found.isFile() || found.size > MAX_FILE_BYTES)
    throw new Error(`${path} is not a regular file of at most 32 MiB.`)
  return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(await readFile(path))
}

async function writeText(path: string, text: string): Promise<string> {
  const found = await stat(path).catch(() => undefined)
  if (found && !found.isFile()) throw new Error(`${path} is not a regular file.`)
  await mkdir(dirname(path), { recursive: true })
  await writeFile(path, text)
  return `Wrote ${path}.`
}

function linesOf(text: string, offset: number, limit: number): string {
  const lines = text.split(/(?<=\n)/)
  let shown = ''
  let next = Math.floor(offset) - 1
  for (const line of lines.slice(next, next + limit)) {
    if (shown && shown.length + line.length > MAX_OUTPUT_LENGTH) break
    shown += line
    next++
  }
  return next < lines.length ? `${shown}[The file has ${lines.length} lines. Go on with offset ${next + 1}.]` : shown
}

function replaced(text: string, oldText: string, newText: string, everywhere: boolean): string {
  // Models write \n whatever the file has.
  const inCrlf = (piece: string): string => piece.replace(/\r?\n/g, '\r\n')
  const isMostlyCrlf = text.split('\r\n').length > text.split(/(?<!\r)\n/).length
  const asInFile = (piece: string): string => (isMostlyCrlf ? inCrlf(piece) : piece)
  // The file's own form goes first: a leading \n would match half of a line's ending.
  const pieces = text.split([asInFile(oldText), oldText].find((form) => text.includes(form)) ?? inCrlf(oldText))
  if (pieces.length === 1) throw new Error('old_text is not in the file. Read it again, and copy the text exactly.')
  if (pieces.length > 2 && !everywhere)
    throw new Error(`old_text occurs ${pieces.length - 1} times. Give more of what surrounds it, or set replace_all.`)
  return pieces.join(asInFile(newText))
}
