import { configJsonSchema } from '../../src/config/json-schema.js'

/** Every key below a schema, as [path, its schema]. */
export function keysOf(schema, path = '') {
  const kind = schema.properties?.type?.const ?? path
  const own = Object.entries(schema.properties ?? {}).map(([key, inner]) => [kind ? `${kind}.${key}` : key, inner])
  const nested = [schema.items, schema.additionalProperties, ...(schema.oneOf ?? [])].filter(Boolean)
  return [
    ...own.flatMap(([key, inner]) => [[key, inner], ...keysOf(inner, key)]),
    ...nested.flatMap((inner) => keysOf(inner, path)),
  ]
}

export const configKeys = async () => keysOf(await configJsonSchema())
