import type { IncomingMessage, ServerResponse } from 'node:http'
import { Server } from '@modelcontextprotocol/sdk/server/index.js'
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js'
import { CallToolRequestSchema, ListToolsRequestSchema } from '@modelcontextprotocol/sdk/types.js'
import { messageOf } from '../../base/errors.js'
import { VERSION } from '../../base/version.js'
import type { ChatTool } from '../agent.js'

/** Answers one request. Nothing is kept between them. */
export async function serveMcp(
  name: string,
  tools: ChatTool[],
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const server = new Server({ name, version: VERSION }, { capabilities: { tools: {} } })
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(({ run: _run, ...described }) => described),
  }))
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }) => {
    try {
      const tool = tools.find((offered) => offered.name === params.name)
      if (!tool) throw new Error(`There is no tool "${params.name}".`)
      return { content: [{ type: 'text', text: await tool.run(params.arguments, signal) }] }
    } catch (error) {
      return { content: [{ type: 'text', text: messageOf(error) }], isError: true }
    }
  })
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined })
  // An agent that hangs up has stopped waiting, which withdraws a question.
  response.on('close', () => void server.close())
  await server.connect(transport)
  await transport.handleRequest(request, response)
}
