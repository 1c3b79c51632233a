// An ACP form, asked one field at a time.
import type {
  CreateElicitationRequest,
  CreateElicitationResponse,
  ElicitationSchema,
  EnumOption,
} from '@agentclientprotocol/sdk'
import type { Phrases } from '../../chat/phrases/index.js'

export type Ask = (text: string, options: string[]) => Promise<string | undefined>

interface Field {
  type: string
  title?: string | null
  description?: string | null
  enum?: string[] | null
  oneOf?: EnumOption[] | null
  items?: { enum?: string[]; anyOf?: EnumOption[] }
}

type Value = string | number | boolean | string[]
type Choice = { label: string; value: string | boolean }

const MAX_TRIES = 3

const YES = /^(y|yes|ok|okay|sure|是的?|好的?|可以|对|行)[.!。]?$/
const NO = /^(n|no|否|不|不是|不要|不行)[.!。]?$/

function choicesOf({ type, items, ...field }: Field, { approval }: Phrases): Choice[] {
  if (type === 'boolean')
    return [
      { label: approval.yes, value: true },
      { label: approval.no, value: false },
    ]
  const titled = (field.oneOf ?? items?.anyOf ?? []).map(({ const: value, title, description }) => ({
    value,
    label: description ? `${title}: ${description}` : title,
  }))
  return [...titled, ...(field.enum ?? items?.enum ?? []).map((value) => ({ value, label: value }))]
}

const labelsOf = (choices: Choice[]): string[] => choices.map(({ label }) => label)

function pick(choices: Choice[], words: string): Choice['value'] | undefined {
  const said = words.normalize('NFKC').trim().toLowerCase()
  const named = choices.find(
    ({ label, value }) =>
      label === words ||
      [label, String(value)].some((name) => name.toLowerCase() === said) ||
      (typeof value === 'boolean' && (value ? YES : NO).test(said)),
  )
  return (named ?? (/^\d+$/.test(said) ? choices[Number(said) - 1] : undefined))?.value
}

/** `undefined` if the words do not fit the field. */
function valueIn(words: string, field: Field, choices: Choice[]): Value | undefined {
  if (field.type === 'array') {
    const picked = (pick(choices, words) === undefined ? words.split(/[\s,，、;]+/).filter(Boolean) : [words]).map(
      (one) => pick(choices, one),
    )
    return picked.includes(undefined) ? undefined : picked.map(String)
  }
  if (choices.length > 0) return pick(choices, words)
  if (field.type !== 'number' && field.type !== 'integer') return words
  const number = Number(words.normalize('NFKC'))
  return (field.type === 'integer' ? Number.isInteger(number) : Number.isFinite(number)) ? number : undefined
}

export async function elicit(
  request: CreateElicitationRequest,
  ask: Ask,
  say: Phrases,
): Promise<CreateElicitationResponse> {
  if (request.mode !== 'form') return { action: 'decline' }
  const { properties, required } = (request as { requestedSchema: ElicitationSchema }).requestedSchema
  const fields = Object.entries(properties ?? {}) as [string, Field][]
  if (fields.length === 0) {
    const choices = choicesOf({ type: 'boolean' }, say)
    const words = await ask(request.message, labelsOf(choices))
    if (words === undefined) return { action: 'cancel' }
    return pick(choices, words) ? { action: 'accept', content: {} } : { action: 'decline' }
  }

  const content: Record<string, Value> = {}
  for (let next = fields.shift(), heading = [request.message]; next; next = fields.shift(), heading = []) {
    const [name, field] = next
    const choices = choicesOf(field, say)
    // An optional text right after a choice is that choice's "Other".
    const [following] = fields
    const isOther =
      choices.length > 0 &&
      following?.[1].type === 'string' &&
      choicesOf(following[1], say).length === 0 &&
      !required?.includes(following[0])
    const other = isOther ? fields.shift()?.[0] : undefined
    const text = [
      ...heading,
      field.description ?? field.title ?? (heading.length > 0 ? '' : name),
      field.type === 'array' && '(1, 2, ...)',
    ]
      .filter(Boolean)
      .join('\n')

    for (let tries = 0; !(name in content) && !(other && other in content); tries++) {
      const words = tries < MAX_TRIES ? await ask(text, labelsOf(choices)) : undefined
      if (words === undefined) return { action: 'cancel' }
      const value = valueIn(words, field, choices)
      if (value !== undefined) content[name] = value
      else if (other) content[other] = words
    }
  }
  return { action: 'accept', content }
}
