import * as z from 'zod'
import { CHANNEL_TYPES } from '../channels/registry.js'
import { type Fields, text } from './fields.js'
import { configSchema } from './schema.js'

type Schema = z.core.JSONSchema.BaseSchema

const FIELDS: Fields = { path: text, statePath: text, secret: () => text().meta({ writeOnly: true }) }

/** What else a key may be written as, where it is converted before its check: `"${PORT}"`, or one id for a list. */
const OTHER_SPELLINGS: Record<string, string[]> = {
  integer: ['string'],
  number: ['string'],
  boolean: ['string'],
  array: ['object', 'string', 'integer'],
  object: ['array'],
}

/**
 * The config with the keys of every type of channel. Secrets are marked `writeOnly`.
 * A form wants one type for each key; `lenient` is for an editor, which must not mark what the gateway accepts.
 */
export async function configJsonSchema({ lenient = false } = {}): Promise<Schema> {
  const channels = [...Object.keys(CHANNEL_TYPES).map((type) => ({ type })), { module: 'any' }]
  const schema = z.toJSONSchema(await configSchema(FIELDS, channels), {
    target: 'draft-7',
    io: 'input',
    override({ zodSchema, jsonSchema }) {
      const { def } = zodSchema._zod
      // zod leaves out the default of whatever is converted.
      if (def.type === 'default') jsonSchema.default = def.defaultValue
      if (jsonSchema.anyOf?.some((option) => option.writeOnly)) jsonSchema.writeOnly = true
      if (jsonSchema.properties?.module) admitAnyType(jsonSchema)
      if (lenient && isConverted(zodSchema) && typeof jsonSchema.type === 'string')
        Object.assign(jsonSchema, { type: [jsonSchema.type, ...(OTHER_SPELLINGS[jsonSchema.type] ?? [])] })
    },
  })
  return { ...schema, title: 'tia-gateway config', ...(lenient && { allowComments: true, allowTrailingCommas: true }) }
}

function isConverted({ _zod: { def } }: z.core.$ZodTypes): boolean {
  if (def.type === 'pipe') return def.in._zod.def.type === 'transform' || isConverted(def.in as z.core.$ZodTypes)
  return 'innerType' in def && isConverted(def.innerType as z.core.$ZodTypes)
}

/** A third party's connector may call its type anything, or nothing. */
function admitAnyType(channel: Schema): void {
  channel.required = ['module']
  Object.assign(channel.properties ?? {}, {
    type: { type: 'string', description: 'Your name for this kind of channel.' },
  })
}
