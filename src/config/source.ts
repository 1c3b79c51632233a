import { readFileSync } from 'node:fs'
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser'
import { codeOf, GatewayError, messageOf } from '../base/errors.js'

export type KeyPath = readonly (string | number)[]

export interface Problem {
  path: KeyPath
  message: string
}

/** A config as it was written, before any check. */
export interface ConfigSource {
  value: unknown
  /** Where its relative paths start. */
  baseDirectory: string
  /** Its own file, unless it stands in directories.json or came from a program. */
  file?: string
  /** `file:line:column` of a key, or of the nearest thing around it. */
  placeOf(path: KeyPath): string
}

export const spell = (path: KeyPath): string =>
  path.map((key, index) => (typeof key === 'number' ? `[${key}]` : index > 0 ? `.${key}` : key)).join('')

export function configError(source: Pick<ConfigSource, 'placeOf'>, problems: Problem[]): GatewayError {
  const lines = problems.map(({ path, message }) =>
    [source.placeOf(path), spell(path), message].filter(Boolean).join(': '),
  )
  return new GatewayError('CONFIG_INVALID', lines.join('\n'))
}

/** A JSON file with comments and trailing commas, which knows where each of its keys stands. */
export class JsonFile {
  readonly path: string
  readonly text: string
  readonly value: unknown
  readonly #tree: Node | undefined

  /** `undefined` if there is no such file. */
  static read(path: string): JsonFile | undefined {
    try {
      return new JsonFile(path, new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path)))
    } catch (error) {
      if (error instanceof GatewayError) throw error
      if (codeOf(error) === 'ENOENT') return undefined
      const why =
        codeOf(error) === 'ERR_ENCODING_INVALID_ENCODED_DATA' ? 'it is not UTF-8. Save it as UTF-8' : messageOf(error)
      throw new GatewayError('CONFIG_UNREADABLE', `Cannot read ${path}: ${why}.`)
    }
  }

  constructor(path: string, text: string) {
    const errors: ParseError[] = []
    this.path = path
    this.text = text
    this.#tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true })
    const [error] = errors
    if (error) this.#fail(error.offset, `this is not valid JSON: ${describe(error, text)}.`)
    if (this.#tree) this.#refuseRepeatedKeys(this.#tree)
    this.value = this.#tree ? structuredClone(getNodeValue(this.#tree)) : {}
  }

  placeOf(path: KeyPath): string {
    const node = this.#tree && findNodeAtLocation(this.#tree, [...path])
    if (!node) return path.length > 0 ? this.placeOf(path.slice(0, -1)) : this.path
    return this.#placeAt(node.parent?.type === 'property' ? node.parent.offset : node.offset)
  }

  #placeAt(offset: number): string {
    const lines = this.text.slice(0, offset).split(/\r\n|\r|\n/)
    return `${this.path}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`
  }

  #fail(offset: number, message: string): never {
    throw new GatewayError('CONFIG_INVALID', `${this.#placeAt(offset)}: ${message}`)
  }

  #refuseRepeatedKeys(node: Node): void {
    const seen = new Set<string>()
    for (const child of node.children ?? []) {
      const key = child.type === 'property' ? child.children?.[0]?.value : undefined
      if (seen.has(key)) this.#fail(child.offset, `the key "${key}" is given twice. Keep one.`)
      if (key !== undefined) seen.add(key)
      this.#refuseRepeatedKeys(child)
    }
  }
}

function describe({ error, offset }: ParseError, text: string): string {
  const what = printParseErrorCode(error)
  const found = String.fromCodePoint(text.codePointAt(offset) ?? 0)
  if (what === 'InvalidEscapeCharacter' || what === 'InvalidUnicode')
    return 'write each backslash twice, or use / in paths'
  if (what === 'InvalidSymbol' && found > '~')
    return `${JSON.stringify(found)} (U+${found.codePointAt(0)?.toString(16).padStart(4, '0')}) is not plain punctuation or a plain space`
  if (what === 'InvalidSymbol') return `invalid symbol ${JSON.stringify(found)}`
  return what.replace(/\B[A-Z]/g, ' $&').toLowerCase()
}
