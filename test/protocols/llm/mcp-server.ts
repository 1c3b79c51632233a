// An MCP server on standard input and output.
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'

const server = new McpServer({ name: 'test', version: '1' })
server.registerTool('whoami', {}, () => ({
  content: [{ type: 'text', text: `${process.env.GREETING} key=${process.env.MODEL_KEY} parent=${process.ppid}` }],
}))
server.registerTool('crash', {}, () => process.exit(3))
await server.connect(new StdioServerTransport())
