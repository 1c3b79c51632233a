// Values that fit the JSON schemas in a request.

/** The least value that a JSON schema allows. Gemini writes its types in capitals. */
export function sampleOf(schema = {}) {
  if (schema.enum) return schema.enum[0]
  if (schema.anyOf) return sampleOf(schema.anyOf.find((option) => option.type === 'null') ?? schema.anyOf[0])
  const types = [schema.type ?? 'string'].flat().map((type) => type.toLowerCase())
  if (types.includes('null')) return null
  if (types[0] === 'object')
    return Object.fromEntries((schema.required ?? []).map((name) => [name, sampleOf(schema.properties?.[name])]))
  return { string: 'mock', boolean: false, array: [] }[types[0]] ?? schema.minimum ?? 1
}

/** The input that has a shell tool run `command`. */
export function shellInput({ schema }, command) {
  const names = Object.keys(schema.properties)
  const name = names.find((name) => /^(command|cmd)$/i.test(name)) ?? schema.required?.[0] ?? names[0]
  const input = sampleOf(schema)
  // A required time limit would be sampled as 1, which no command could meet.
  for (const key of Object.keys(input))
    if (/timeout/i.test(key) && input[key]) input[key] = schema.properties[key].maximum ?? 10_000
  return { ...input, [name]: /^array$/i.test(schema.properties[name].type) ? ['sh', '-c', command] : command }
}
