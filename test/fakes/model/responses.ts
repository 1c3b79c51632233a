import { base64Of, message, namedSse, newId, now, openaiError, partsOf, TOTAL, textOf, USAGE } from './format.js'

/** OpenAI Responses. */
export const responses = {
  path: /\/responses$/,
  error: openaiError,
  read(body) {
    if (body.previous_response_id) throw new Error('responses are not stored here, so send the whole history')
    const items = typeof body.input === 'string' ? [{ role: 'user', content: body.input }] : body.input
    const messages = items.flatMap(({ type, id, role, content, name, output }) => {
      if (type === 'function_call') return message('assistant', '', { calls: [name] })
      if (type === 'function_call_output') return message('tool', textOf(output))
      // Of an earlier item that is only referred to, no more is known than its id tells.
      if (type === 'item_reference') return message('assistant', '', { calls: id.startsWith('fc_') ? [id] : [] })
      return role
        ? message(role, textOf(content), {
            images: partsOf(content).flatMap((part) => (part.image_url ? base64Of(part.image_url) : [])),
          })
        : []
    })
    return {
      messages: [message('system', body.instructions ?? ''), ...messages],
      tools: (body.tools ?? []).flatMap((tool) =>
        tool.type === 'function' ? { name: tool.name, schema: tool.parameters } : [],
      ),
      outputSchema: body.text?.format?.schema,
    }
  },
  whole({ text, call }, { model }) {
    const item = call
      ? {
          type: 'function_call',
          id: newId('fc_'),
          call_id: newId('call_'),
          name: call.name,
          arguments: JSON.stringify(call.input),
        }
      : {
          type: 'message',
          id: newId('msg_'),
          role: 'assistant',
          content: [{ type: 'output_text', text, annotations: [] }],
        }
    const details = { input_tokens_details: { cached_tokens: 0 }, output_tokens_details: { reasoning_tokens: 0 } }
    const usage = { input_tokens: USAGE.input, output_tokens: USAGE.output, total_tokens: TOTAL, ...details }
    return {
      id: newId('resp_'),
      object: 'response',
      created_at: now(),
      status: 'completed',
      model,
      output: [{ ...item, status: 'completed' }],
      usage,
    }
  },
  async *stream(answer, request) {
    const response = this.whole(answer, request)
    const [item] = response.output
    let sequence = 0
    const event = (type, data) => namedSse(`response.${type}`, { sequence_number: sequence++, ...data })
    const itemEvent = (type, data) => event(type, { item_id: item.id, output_index: 0, ...data })
    yield event('created', { response: { ...response, status: 'in_progress', output: [], usage: null } })
    yield event('output_item.added', {
      output_index: 0,
      item: { ...item, status: 'in_progress', ...(answer.call ? { arguments: '' } : { content: [] }) },
    })
    if (answer.call) {
      yield itemEvent('function_call_arguments.delta', { delta: item.arguments })
      yield itemEvent('function_call_arguments.done', { arguments: item.arguments })
    } else {
      yield itemEvent('content_part.added', { content_index: 0, part: { ...item.content[0], text: '' } })
      for await (const delta of answer.chunks) yield itemEvent('output_text.delta', { content_index: 0, delta })
      yield itemEvent('output_text.done', { content_index: 0, text: answer.text })
      yield itemEvent('content_part.done', { content_index: 0, part: item.content[0] })
    }
    yield event('output_item.done', { output_index: 0, item })
    yield event('completed', { response })
  },
}
