import { randomBytes } from 'node:crypto'
import { join } from 'node:path'
import { readStateFile, writePrivateFile } from '../../base/files.js'
import { accountFolder } from '../../os/home.js'
import type { ChannelContext } from '../contract.js'
import { isLoopback } from './guard.js'
import type { ListenerSettings } from './settings.js'

const TOKEN_FILE = 'http-token.json'

/** The configured token; else a generated one, where that is asked for or the port is open to other machines. */
export async function tokenOf(context: ChannelContext<ListenerSettings>): Promise<string | undefined> {
  const { settings } = context
  if (settings.token) return settings.token
  const exposed = !isLoopback(settings.host) && settings.auth !== 'none'
  const wanted = exposed || settings.autoGenerateToken || settings.auth === 'token'
  return wanted ? generatedToken(context, TOKEN_FILE) : undefined
}

/** Made once, and kept in the channel's folder. */
export async function generatedToken({ id, folder, log, addSecret }: ChannelContext, file: string): Promise<string> {
  const read = async (from: string): Promise<string | undefined> =>
    (await readStateFile<{ token?: string }>(join(from, file)))?.token
  const own = await read(folder)
  // Clients of the older gateway keep the token that it gave them.
  const inherited = (): Promise<string | undefined> =>
    read(accountFolder(id)).catch(() => {
      log.warn(`${join(accountFolder(id), file)} is damaged, so clients need the new token: tia-gateway link`)
      return undefined
    })
  const token = own || (await inherited()) || randomBytes(24).toString('base64url')
  if (!own) await writePrivateFile(join(folder, file), JSON.stringify({ token, createdAt: new Date() }, null, 2))
  addSecret(token)
  return token
}
