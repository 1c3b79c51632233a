import { isMessaging } from '../../channels/registry.js'
import { isLoopback } from '../../channels/web/guard.js'
import type { ListenerSettings } from '../../channels/web/settings.js'
import type { ChannelConfig, Config } from '../../config/config.js'
import type { Arrival } from './move-in.js'
import type { OldChat } from './old-files.js'

const APPROVALS =
  'Risky tool calls now wait for an answer in the chat. To allow them all as before: tia-gateway config set policy.default allow'
const SHARING = "Chats that share an agent session now see each other's turns. /new in one of them parts them."

/** What this user will notice, each with its remedy. docs/moving-in.md has them all. */
export function differencesFor({ policy }: Config, arrivals: Arrival[], chats: OldChat[]): string[] {
  const sessions = chats.flatMap(({ session }) => session?.sessionId ?? [])
  return [
    policy.default === 'require_approval' && APPROVALS,
    ...arrivals.map(({ channel }) => (isMessaging(channel) ? closedAccess(channel) : guardedPort(channel))),
    new Set(sessions).size < sessions.length && SHARING,
  ].filter((line) => typeof line === 'string')
}

function closedAccess({ id, allowFrom }: ChannelConfig): string | undefined {
  if ((allowFrom as string[]).length > 0) return undefined
  return `${id} now answers only its owner and those admitted. To admit someone: tia-gateway access allow ${id} USER_ID`
}

function guardedPort(channel: ChannelConfig): string | undefined {
  const { id, host, token, auth, autoGenerateToken } = channel as ChannelConfig & ListenerSettings
  if (token || auth || autoGenerateToken) return undefined
  return isLoopback(host)
    ? `${id} has no token, so it now refuses other sites and host names. To admit one, list it in "allowedOrigins" or "allowedHosts".`
    : `${id} is open to other machines, so it now needs a token, which "tia-gateway link" shows. Behind a proxy that guards it, set "auth": "none".`
}
