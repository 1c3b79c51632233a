import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import { readStateFile, writePrivateFile } from '../../base/files.js'
import { accountFolder } from '../../os/home.js'
import type { ChannelContext } from '../contract.js'
import { isLoopback } from './guard.js'
import type { ListenerSettings } from './settings.js'

const TOKEN_FILE = 'http-token.json'

/** The configured token; else a generated one, where that is asked for or the port is open to other machines. */
export async function tokenOf({
  id,
  settings,
  folder,
  log,
  addSecret,
}: ChannelContext<ListenerSettings>): Promise<string | undefined> {
  if (settings.token) return settings.token
  const exposed = !isLoopback(settings.host) && settings.auth !== 'none'
  if (!exposed && !settings.autoGenerateToken && settings.auth !== 'token') return undefined

  const read = async (from: string): Promise<string | undefined> =>
    (await readStateFile<{ token?: string }>(join(from, TOKEN_FILE)))?.token
  const own = await read(folder)
  // Clients of the older gateway keep the token that it gave them.
  const inherited = (): Promise<string | undefined> =>
    read(accountFolder(id)).catch(() => {
      log.warn(`${join(accountFolder(id), TOKEN_FILE)} is damaged, so clients need the new token: tia-gateway link`)
      return undefined
    })
  const token = own || (await inherited()) || randomBytes(24).toString('base64url')
  if (!own) await writePrivateFile(join(folder, TOKEN_FILE), JSON.stringify({ token, createdAt: new Date() }, null, 2))
  addSecret(token)
  return token
}
