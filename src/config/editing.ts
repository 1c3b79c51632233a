// Changes a config where it lives: in its own file, or inline in directories.json.
import { accessSync, constants, existsSync, readFileSync } from 'node:fs'
import { GatewayError, messageOf } from '../base/errors.js'
import { writePrivateFile } from '../base/files.js'
import { realPath } from '../os/paths.js'
import { type Config, loadConfig } from './config.js'
import { type ConfigPlace, placeOfConfig, sourceAt } from './directories.js'
import { applyChange, type Change, indentAt, nodeAt } from './json-edits.js'
import { type ConfigSource, JsonFile } from './source.js'

export type { Change }

const BOM = '\uFEFF'

/** A config with changes that are not saved yet. One that does not exist starts empty. */
export class ConfigDraft {
  readonly place: ConfigPlace
  readonly #file: JsonFile
  readonly #changes: readonly Change[]

  /** The config that is named, else the directory's. */
  static open(directory: string, named?: string): ConfigDraft {
    return new ConfigDraft(placeOfConfig(directory, named), [])
  }

  private constructor(place: ConfigPlace, changes: readonly Change[]) {
    const text = changes.reduce(
      (edited, { path, value }) => applyChange(edited, { path: [...place.keys, ...path], value }),
      JsonFile.read(place.path)?.text ?? '',
    )
    this.place = place
    this.#changes = changes
    this.#file = new JsonFile(place.path, text)
  }

  /** As written, with its comments and `${NAME}`s. It holds secrets. */
  get text(): string {
    const { text } = this.#file
    if (this.place.keys.length === 0) return text
    const node = nodeAt(text, this.place.keys)
    if (!node) return ''
    return text.slice(node.offset, node.offset + node.length).replaceAll(`\n${indentAt(text, node.offset)}`, '\n')
  }

  get source(): ConfigSource {
    return sourceAt(this.place, this.#file)
  }

  /** All changes are laid over the file as it is now, so that what others have saved meanwhile stays. */
  with(changes: readonly Change[]): ConfigDraft {
    return new ConfigDraft(this.place, [...this.#changes, ...changes])
  }

  /** As a start would, except that the agent and the channels may be left to its flags. */
  check(): Promise<Config> {
    return loadConfig(this.source, this.place.directory, { partial: true })
  }

  /** Saves all of it or, if the result is not valid, nothing. */
  async save(): Promise<Config> {
    const config = await this.with([]).check()
    const path = realPath(this.place.path)
    try {
      const exists = existsSync(path)
      // A rename would replace even a file that its owner has made read-only.
      if (exists) accessSync(path, constants.W_OK)
      const mark = exists && readFileSync(path, 'utf8').startsWith(BOM) ? BOM : ''
      await writePrivateFile(path, mark + this.with([]).#file.text)
    } catch (error) {
      throw new GatewayError('CONFIG_UNWRITABLE', `Cannot save ${path}, which is unchanged: ${messageOf(error)}.`)
    }
    return config
  }
}
