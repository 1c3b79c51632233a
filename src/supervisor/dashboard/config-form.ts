// The config as the dashboard edits it. Only changes come back, so a secret that is not retyped is never touched.
import { hash } from 'node:crypto'
import { GatewayError, messageOf } from '../../base/errors.js'
import { MASK } from '../../base/redactor.js'
import { type Change, ConfigDraft } from '../../config/editing.js'
import { configJsonSchema } from '../../config/json-schema.js'
import { masked } from '../../config/masking.js'
import type { Gateway } from '../gateway.js'

export interface ConfigForm {
  file: string
  /** Set if that file holds the configs of several directories. */
  directory?: string
  /** Of what the form shows. A change names a list's entry by its place, which must still be the same. */
  version: string
  /** As written, with its secrets masked. */
  value: unknown
  schema: object
}

function open(gateway: Gateway): Omit<ConfigForm, 'schema'> & { draft: ConfigDraft } {
  if (!gateway.canReload)
    throw new GatewayError(
      'RELOAD_UNAVAILABLE',
      'The program that started this gateway holds its config. Change it there.',
    )
  const { config, secrets } = gateway.services
  const draft = ConfigDraft.open(config.origin.directory, config.origin.file)
  const value = masked(draft.source.value, secrets.redactor)
  const version = hash('sha256', JSON.stringify(value), 'base64url')
  const { path, keys, directory } = draft.place
  return { draft, file: path, directory: keys.length > 0 ? directory : undefined, version, value }
}

export async function readConfig(gateway: Gateway): Promise<ConfigForm> {
  const { draft: _, ...form } = open(gateway)
  return { ...form, schema: await configJsonSchema() }
}

/** Saves all of the changes or none, and reloads. Resolves with what that did. */
export async function saveConfig(
  gateway: Gateway,
  shownVersion: string,
  changes: { path: Change['path']; value?: unknown }[],
): Promise<string> {
  const { draft, version, file } = open(gateway)
  if (version !== shownVersion)
    throw new GatewayError('CONFIG_CHANGED', `${file} has changed since the form was drawn. Reload the page.`)
  const halfTyped = changes.find(({ value }) => JSON.stringify(value ?? '').includes(MASK))
  if (halfTyped)
    throw new GatewayError('CONFIG_INVALID', `${halfTyped.path.join('.')}: type the real value in place of ${MASK}.`)
  await draft.with(changes as Change[]).save()
  try {
    return (await gateway.reload()).summary
  } catch (error) {
    throw new GatewayError('RELOAD_FAILED', `${file} is saved. ${messageOf(error)}`)
  }
}
