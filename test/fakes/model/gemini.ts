import { message, sse, TOTAL, textOf, USAGE } from './format.js'

/** Gemini's generateContent. */
export const gemini = {
  path: /\/v1(?:beta)?\/models\/(?<model>[^/:]+):(?:generateContent|(?<stream>streamGenerateContent))$/,
  error(code, text) {
    const status = { 400: 'INVALID_ARGUMENT', 401: 'UNAUTHENTICATED', 429: 'RESOURCE_EXHAUSTED' }[code] ?? 'INTERNAL'
    return { error: { code, message: text, status } }
  },
  read(body) {
    const messages = body.contents.flatMap(({ role, parts }) => [
      ...parts.flatMap((part) =>
        part.functionResponse ? message('tool', JSON.stringify(part.functionResponse.response)) : [],
      ),
      message(role === 'model' ? 'assistant' : 'user', textOf(parts), {
        images: parts.flatMap((part) => (part.inlineData ?? part.inline_data)?.data ?? []),
        calls: parts.flatMap((part) => part.functionCall?.name ?? []),
      }),
    ])
    const declarations = (body.tools ?? []).flatMap(
      (tool) => tool.functionDeclarations ?? tool.function_declarations ?? [],
    )
    return {
      messages: [message('system', textOf((body.systemInstruction ?? body.system_instruction)?.parts)), ...messages],
      tools: declarations.map((tool) => ({ name: tool.name, schema: tool.parametersJsonSchema ?? tool.parameters })),
      outputSchema: body.generationConfig?.responseJsonSchema ?? body.generationConfig?.responseSchema,
    }
  },
  whole: ({ text, call }, { model }) => ({
    candidates: [
      {
        index: 0,
        content: { role: 'model', parts: [call ? { functionCall: { name: call.name, args: call.input } } : { text }] },
        finishReason: 'STOP',
      },
    ],
    usageMetadata: { promptTokenCount: USAGE.input, candidatesTokenCount: USAGE.output, totalTokenCount: TOTAL },
    modelVersion: model,
  }),
  async *stream({ chunks = [], call }, request) {
    for await (const text of chunks)
      yield sse({ candidates: [{ index: 0, content: { role: 'model', parts: [{ text }] } }] })
    yield sse(this.whole({ text: '', call }, request))
  },
}
