import { message, namedSse, newId, partsOf, textOf, USAGE } from './format.js'

/** Anthropic Messages. */
export const anthropic = {
  path: /\/v1\/messages$/,
  error(status, text) {
    const type =
      { 400: 'invalid_request_error', 401: 'authentication_error', 429: 'rate_limit_error' }[status] ?? 'api_error'
    return { type: 'error', error: { type, message: text } }
  },
  read(body) {
    const messages = body.messages.flatMap(({ role, content }) => {
      const blocks = (type) => partsOf(content).filter((block) => block.type === type)
      return [
        ...blocks('tool_result').map((block) => message('tool', textOf(block.content))),
        message(role, textOf(content), {
          images: blocks('image').map((block) => block.source.data),
          calls: blocks('tool_use').map((block) => block.name),
        }),
      ]
    })
    return {
      messages: [message('system', textOf(body.system)), ...messages],
      tools: (body.tools ?? []).map((tool) => ({ name: tool.name, schema: tool.input_schema })),
      outputSchema: (body.output_config?.format ?? body.output_format)?.schema,
    }
  },
  whole: ({ text, call }, { model }) => ({
    id: newId('msg_'),
    type: 'message',
    role: 'assistant',
    model,
    content: [call ? { type: 'tool_use', id: newId('toolu_'), ...call } : { type: 'text', text }],
    stop_reason: call ? 'tool_use' : 'end_turn',
    stop_sequence: null,
    usage: { input_tokens: USAGE.input, output_tokens: USAGE.output },
  }),
  async *stream(answer, request) {
    const {
      content: [block],
      stop_reason,
      usage,
      ...head
    } = this.whole(answer, request)
    const delta = (delta) => namedSse('content_block_delta', { index: 0, delta })
    yield namedSse('message_start', {
      message: { ...head, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
    })
    yield namedSse('content_block_start', {
      index: 0,
      content_block: { ...block, ...(answer.call ? { input: {} } : { text: '' }) },
    })
    if (answer.call) yield delta({ type: 'input_json_delta', partial_json: JSON.stringify(block.input) })
    else for await (const text of answer.chunks) yield delta({ type: 'text_delta', text })
    yield namedSse('content_block_stop', { index: 0 })
    yield namedSse('message_delta', {
      delta: { stop_reason, stop_sequence: null },
      usage: { output_tokens: usage.output_tokens },
    })
    yield namedSse('message_stop')
  },
}
