import { createHash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify'
import { below } from '../web/server.js'
import type { HttpSettings } from './settings.js'

const ASSETS = {
  '/app.js': 'text/javascript',
  '/app.css': 'text/css',
  '/chunk.js': 'text/javascript',
  '/dashboard.js': 'text/javascript',
  '/dashboard.css': 'text/css',
}

/** The build leaves a copy of each asset in these encodings. The smallest is first. */
const ENCODINGS = Object.entries({ br: '.br', gzip: '.gz' })

const SECURITY_HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data: blob:; " +
    "media-src data: blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-cache',
}

const escapeHtml = (text: string): string => text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`)

/** The page and its assets hold nothing private, and must load before the token is known. */
export const isWebAppRequest = ({ method, routeOptions: { url = '' } }: FastifyRequest): boolean =>
  method === 'GET' && (url === '/' || url === '/favicon.ico' || url in ASSETS)

export function addWebApp(
  app: FastifyInstance,
  channelId: string,
  settings: HttpSettings,
  requiresToken: boolean,
): void {
  const { title, chatPath, ssePath } = settings
  const boot = { channelId, title, chatPath, ssePath, sessionsPath: below(chatPath, 'sessions'), requiresToken }
  const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, interactive-widget=resizes-content">
<title>${escapeHtml(title)}</title>
<link rel="stylesheet" href="/app.css">
<link rel="modulepreload" href="/chunk.js">
<script type="module" src="/app.js"></script>
<body data-boot="${escapeHtml(JSON.stringify(boot))}"></body>
</html>
`
  app.get('/', (_request, reply) => reply.headers(SECURITY_HEADERS).type('text/html; charset=utf-8').send(page))
  app.get('/favicon.ico', (_request, reply) => reply.code(204).send())
  for (const [path, type] of Object.entries(ASSETS)) {
    app.get(path, (request, reply) => sendAsset(request, reply.type(`${type}; charset=utf-8`), path))
  }
}

async function sendAsset({ headers }: FastifyRequest, reply: FastifyReply, path: string): Promise<FastifyReply> {
  const accepted = (headers['accept-encoding'] ?? '')
    .split(',')
    .filter((entry) => !/;\s*q=0(\.0*)?\s*$/.test(entry))
    .map((entry) => entry.split(';')[0]?.trim())
  const [encoding, suffix = ''] = ENCODINGS.find(([name]) => accepted.includes(name)) ?? []
  const content = await readFile(new URL(`./web${path}${suffix}`, import.meta.url))
  const etag = `"${createHash('sha256').update(content).digest('base64url')}"`
  reply.headers({ ...SECURITY_HEADERS, etag, vary: 'accept-encoding' })
  if (headers['if-none-match'] === etag) return reply.code(304).send()
  return reply.headers(encoding ? { 'content-encoding': encoding } : {}).send(content)
}
