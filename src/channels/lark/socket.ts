// One long connection, from its address to its end. The SDK speaks the protocol: it pings, joins the parts of an
// event, and acknowledges an event when its handler resolves.
import { EventDispatcher, type HttpInstance, LoggerLevel, WSClient } from '@larksuiteoapi/node-sdk'
import type { Log } from '../../base/log.js'
import type { ConnectorContext } from '../messaging/connector.js'
import { unreachable } from './failures.js'
import type { Request } from './http.js'
import type { LarkSettings } from './settings.js'
import type { Timing } from './timing.js'

/** By the type of event. What a handler resolves with goes into the acknowledgement. */
export type Handlers = Record<string, (event: never) => Promise<unknown>>

interface Endpoint {
  URL: string
  /** Times are in seconds. */
  ClientConfig: { PingInterval: number }
}

/** Resolves when the channel stops. Fails when the connection is lost, or with the error of a handler. */
export async function listen(
  context: ConnectorContext<LarkSettings>,
  request: Request,
  handlers: Handlers,
  timing: Timing,
): Promise<void> {
  const { settings, signal } = context
  const body = { AppID: settings.appId, AppSecret: settings.appSecret }
  const { data: endpoint } = await request<{ data: Endpoint }>('POST', '/callback/ws/endpoint', { body })
  signal.throwIfAborted()

  const logging = { logger: loggerFor(context.log), loggerLevel: LoggerLevel.warn }
  let client: WSClient | undefined
  let stop = (): void => {}
  await new Promise<void>((resolve, reject) => {
    stop = resolve
    signal.addEventListener('abort', stop)

    const eventDispatcher = new EventDispatcher(logging)
    for (const [type, handle] of Object.entries(handlers)) {
      const handleOrEnd = (event: never): Promise<unknown> => {
        const handled = handle(event)
        handled.catch(reject)
        return handled
      }
      eventDispatcher.register({ [type]: handleOrEnd })
    }

    client = new WSClient({
      ...logging,
      appId: settings.appId,
      appSecret: 'not needed with the address at hand',
      httpInstance: answeringOnce(endpoint),
      agent: context.agentFor(endpoint.URL),
      handshakeTimeoutMs: timing.callMs,
      // Each ping starts this timer anew, so it has to run out before the next one.
      wsConfig: { pingTimeout: Math.min(timing.pongMs / 1000, endpoint.ClientConfig.PingInterval / 2) },
      onReady: () => context.report('online'),
      onError: () => reject(unreachable('the long connection did not open')),
      onReconnecting: () => reject(unreachable('the long connection dropped or went silent')),
    })
    client.start({ eventDispatcher }).catch(reject)
  }).finally(() => {
    signal.removeEventListener('abort', stop)
    client?.close({ force: true })
  })
}

/**
 * We fetch the address ourselves: the SDK hides why that failed, and wants the agent before it knows the host.
 * When it cannot connect it asks again, here without delay, and the refusal makes it call `onError`.
 */
function answeringOnce({ URL, ClientConfig }: Endpoint): HttpInstance {
  const answers = [{ code: 0, data: { URL, ClientConfig: { ...ClientConfig, ReconnectNonce: 0 } } }]
  return { request: async () => answers.pop() ?? { code: 1, data: {} } } as unknown as HttpInstance
}

/** Below `warn`, the SDK would log the socket's address with the ticket in it. */
function loggerFor(log: Log): ConstructorParameters<typeof WSClient>[0]['logger'] {
  const write = (...parts: unknown[]): void => log.debug('Lark SDK', { said: parts.flat().join(' ') })
  return { error: write, warn: write, info: write, debug: write, trace: write }
}
