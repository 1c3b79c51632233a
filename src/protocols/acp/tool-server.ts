import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { fileURLToPath } from 'node:url'
import { commandOf } from '../../chat/describe.js'
import type { ToolCall } from '../../chat/turn-events.js'
import type { ChatTool } from '../agent.js'
import type { McpServer } from '../settings.js'

export const SERVER_NAME = 'tia-gateway'
const BRIDGE = fileURLToPath(new URL('./mcp-bridge.js', import.meta.url))

export interface ToolOffer {
  server: McpServer
  withdraw(): void
}

const toolsByAuthorization = new Map<string, ChatTool[]>()
let listening: Promise<string> | undefined

/** One server for the thread, on loopback. The MCP library is loaded only once an agent calls. */
async function listen(): Promise<string> {
  const server = createServer((request, response) => {
    const tools = toolsByAuthorization.get(request.headers.authorization ?? '')
    if (!tools) return void response.writeHead(403).end()
    if (request.method !== 'POST') return void response.writeHead(405, { allow: 'POST' }).end()
    import('./mcp-requests.js')
      .then(({ serveMcp }) => serveMcp(SERVER_NAME, tools, request, response))
      .catch(() => response.destroy())
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/mcp`
}

export function toolsUrl(): Promise<string> {
  listening ??= listen().catch((error) => {
    listening = undefined
    throw error
  })
  return listening
}

/** How an agent on this machine reaches the tools at `url`. */
export function toolServerAt(url: string, authorization: string, overHttp: boolean): McpServer {
  return overHttp
    ? { name: SERVER_NAME, type: 'http', url, headers: { Authorization: authorization } }
    : { name: SERVER_NAME, command: process.execPath, args: [BRIDGE, url], env: { TIA_GATEWAY_MCP: authorization } }
}

/** Offers tools to one session, under a token of its own: in a shared process too, it reaches only its own chat. */
export async function offerTools(tools: ChatTool[], overHttp: boolean): Promise<ToolOffer> {
  const url = await toolsUrl()
  const authorization = `Bearer ${randomBytes(24).toString('base64url')}`
  toolsByAuthorization.set(authorization, tools)
  return {
    server: toolServerAt(url, authorization, overHttp),
    withdraw: () => toolsByAuthorization.delete(authorization),
  }
}

/** Whether a call names one of the offered tools. Each agent spells that differently, and gemini only in the call's id. */
export function namesOffered({ name, title, id }: ToolCall, tools: ChatTool[]): boolean {
  const labels = name ? [name] : [title ?? '', id.replace(/__.*/s, '')]
  const toolIn = (label: string): string =>
    label.replace(/\bmcp|MCP Server|^Tool:|tia.gateway/g, '').replace(/^[\W_]+|[\W_]+$/g, '')
  return labels.some((label) => /tia.gateway/.test(label) && tools.some((tool) => tool.name === toolIn(label)))
}

/** A model may write a title, so a name is no proof for a call that runs or changes anything. */
export const isHarmless = (call: ToolCall): boolean =>
  (call.kind ?? 'other') === 'other' && !commandOf(call) && !call.content?.some(({ type }) => type === 'diff')
