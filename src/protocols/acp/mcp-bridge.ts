// A program for agents that speak MCP only on standard input and output. It relays to the gateway's tool server.
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { ErrorCode } from '@modelcontextprotocol/sdk/types.js'
import { messageOf } from '../../base/errors.js'

const headers = { authorization: process.env.TIA_GATEWAY_MCP ?? '' }
const gateway = new StreamableHTTPClientTransport(new URL(process.argv[2] ?? ''), { requestInit: { headers } })
const agent = new StdioServerTransport()

gateway.onmessage = (message) => void agent.send(message)
agent.onmessage = (message) =>
  gateway.send(message).catch(async (error) => {
    if ('method' in message && 'id' in message) {
      await agent.send({
        jsonrpc: '2.0',
        id: message.id,
        error: { code: ErrorCode.InternalError, message: messageOf(error) },
      })
    }
  })
process.stdin.on('end', () => process.exit())
await gateway.start()
await agent.start()
