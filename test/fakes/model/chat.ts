import { base64Of, message, newId, now, openaiError, partsOf, sse, TOTAL, textOf, USAGE } from './format.js'

/** OpenAI chat completions. */
export const chat = {
  path: /\/chat\/completions$/,
  error: openaiError,
  read: (body) => ({
    messages: body.messages.map(({ role, content, tool_calls }) =>
      message(role, textOf(content), {
        images: partsOf(content).flatMap((part) => (part.image_url ? base64Of(part.image_url.url) : [])),
        calls: (tool_calls ?? []).map((call) => call.function.name),
      }),
    ),
    tools: (body.tools ?? []).flatMap((tool) =>
      tool.function ? { name: tool.function.name, schema: tool.function.parameters } : [],
    ),
    outputSchema: body.response_format?.json_schema?.schema,
  }),
  usage: { prompt_tokens: USAGE.input, completion_tokens: USAGE.output, total_tokens: TOTAL },
  toolCalls: ({ name, input }) => [
    { index: 0, id: newId('call_'), type: 'function', function: { name, arguments: JSON.stringify(input) } },
  ],
  whole({ text, call }, { model }) {
    const reply = call ? { content: null, tool_calls: this.toolCalls(call) } : { content: text }
    const choice = { index: 0, message: { role: 'assistant', ...reply }, finish_reason: call ? 'tool_calls' : 'stop' }
    return {
      id: newId('chatcmpl-'),
      object: 'chat.completion',
      created: now(),
      model,
      choices: [choice],
      usage: this.usage,
    }
  },
  async *stream({ chunks, call }, { model, body }) {
    const head = { id: newId('chatcmpl-'), object: 'chat.completion.chunk', created: now(), model }
    const delta = (delta, finish_reason = null) => sse({ ...head, choices: [{ index: 0, delta, finish_reason }] })
    yield delta({ role: 'assistant', content: '' })
    if (call) yield delta({ tool_calls: this.toolCalls(call) })
    else for await (const content of chunks) yield delta({ content })
    yield delta({}, call ? 'tool_calls' : 'stop')
    // As at OpenAI, a stream reports usage only when asked to.
    if (body.stream_options?.include_usage) yield sse({ ...head, choices: [], usage: this.usage })
    yield 'data: [DONE]\n\n'
  },
}
