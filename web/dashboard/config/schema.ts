// As much of JSON Schema as the config's own uses.
export interface Schema {
  type?: string | string[]
  const?: unknown
  enum?: unknown[]
  default?: unknown
  description?: string
  writeOnly?: boolean
  minLength?: number
  properties?: Record<string, Schema>
  required?: string[]
  additionalProperties?: Schema | boolean
  items?: Schema
  anyOf?: Schema[]
  oneOf?: Schema[]
}

export const kindOf = (variant: Schema): string | undefined => variant.properties?.type?.const as string | undefined

/** A channel's keys depend on its type. The variant without one is a third party's. */
export function variantFor(schema: Schema, value: unknown): Schema {
  const named = (kind: unknown) => schema.oneOf?.find((variant) => kindOf(variant) === kind)
  return named(Object(value).type) ?? named(undefined) ?? schema
}

export const blankOf = ({ type }: Schema): unknown => (type === 'object' ? {} : type === 'array' ? [] : '')

/** A number where one is wanted. Anything else stays text, as a variable must. */
export function typedValue(schema: Schema, text: string): unknown {
  const types = (schema.anyOf ?? [schema]).flatMap((option) => (option.const ? [] : (option.type ?? 'string')))
  return !types.includes('string') && text === String(Number(text)) && text !== 'NaN' ? Number(text) : text
}
