import { parseDocument } from 'yaml'

export interface SkillFile {
  name: string
  description: string
  body: string
}

const FRONT_MATTER = /^\s*---\n(.*?)\n---(?:\n|$)(.*)$/s
/** YAML forbids `description: Use when: ...`, but many skills are written so. */
const UNQUOTED_DESCRIPTION = /^(description:[ \t]+)([^\s"'|>].*)$/m

/** Throws an error that says what is wrong with the file. */
export function parseSkillFile(bytes: Uint8Array): SkillFile {
  const text = new TextDecoder('utf-8', { fatal: true })
    .decode(bytes)
    .replaceAll('\u00A0', ' ')
    .split(/\r\n?|\n/)
    .map((line) => line.trimEnd())
    .join('\n')
  const [, head, body = ''] = FRONT_MATTER.exec(text) ?? []
  if (head === undefined) throw new Error('it must start with "name" and "description" between two lines of ---')
  const quoted = head.replace(UNQUOTED_DESCRIPTION, (_, key, value) => key + JSON.stringify(value))
  const document = [head, quoted]
    .map((yaml) => parseDocument(yaml, { schema: 'failsafe' }))
    .find(({ errors }) => errors.length === 0)
  if (!document) throw new Error('its front matter is not valid YAML')
  const field = (key: string): string => {
    const value = document.get(key)
    if (typeof value !== 'string' || !value.trim()) throw new Error(`its front matter has no "${key}"`)
    return value.trim().replace(/\s+/g, ' ')
  }
  return { name: field('name'), description: field('description'), body: body.trim() }
}
