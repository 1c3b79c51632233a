// directories.json says which config each launch directory uses: a pointer to a file, or the config itself.
import { realpathSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { applyEdits, modify } from 'jsonc-parser'
import { GatewayError } from '../base/errors.js'
import { writePrivateFile } from '../base/files.js'
import { resolvePath, stateRoot } from '../os/home.js'
import { realPath } from '../os/paths.js'
import { type ConfigSource, JsonFile } from './source.js'

interface Entry {
  config?: unknown
  configPath?: string
}

const indexPath = (): string => join(stateRoot(), 'directories.json')

const entryIn = (index: JsonFile | undefined, directory: string): Entry =>
  (index?.value as { directories?: Record<string, Entry> } | undefined)?.directories?.[directory] ?? {}

export const launchDirectory = (): string => realpathSync(process.cwd())

export function sourceOfFile(path: string): ConfigSource {
  const file = JsonFile.read(path)
  if (!file) throw new GatewayError('CONFIG_MISSING', `There is no config file at ${path}.`)
  return { value: file.value, file: realPath(path), baseDirectory: dirname(path), placeOf: (key) => file.placeOf(key) }
}

/** The config named on the command line, else the directory's. */
export function findConfig(directory: string, named: string | undefined): ConfigSource | undefined {
  if (named) return sourceOfFile(resolvePath(directory, named))
  const index = JsonFile.read(indexPath())
  const { config, configPath } = entryIn(index, directory)
  if (configPath) return sourceOfFile(configPath)
  if (!index || !config) return undefined
  return {
    value: config,
    baseDirectory: directory,
    placeOf: (key) => index.placeOf(['directories', directory, 'config', ...key]),
  }
}

/** Like `findConfig`, with an empty config for none. */
export const configOrNothing = (directory: string, named: string | undefined): ConfigSource =>
  findConfig(directory, named) ?? { value: {}, baseDirectory: directory, placeOf: () => '' }

/** Makes a file the directory's config. An inline config stays where it is, for when the pointer is removed. */
export async function rememberConfig(directory: string, configPath: string): Promise<void> {
  const index = JsonFile.read(indexPath())
  if (entryIn(index, directory).configPath === configPath) return
  const text = index?.text ?? '{}'
  const formattingOptions = { insertSpaces: true, tabSize: 2 }
  const edits = modify(text, ['directories', directory, 'configPath'], configPath, { formattingOptions })
  await writePrivateFile(realPath(indexPath()), applyEdits(text, edits))
}
