import { fileURLToPath } from 'node:url'
import { chatFolder, saveFile } from '../../media/chat-files.js'
import { mediaTypeOf } from '../../media/media-type.js'
import { tooLarge } from '../../media/snapshot.js'
import type { HostDisk } from '../../protocols/hosts.js'
import { randomId } from '../identity.js'
import type { Parcels } from '../parcels.js'
import type { LinkToHost } from './remote-agent.js'

export interface MediaSettings {
  mediaTempDir: string
  maxFileBytes: number
}

export function remoteDisk(
  link: LinkToHost,
  parcels: Parcels,
  { mediaTempDir, maxFileBytes }: MediaSettings,
): HostDisk {
  function withParcel<Result>(use: (object: string) => Promise<Result>): Promise<Result> {
    const object = randomId()
    return use(object).finally(() => void parcels.discard(object))
  }

  return {
    rule: (...args) => link.call('rule', ...args),
    enter: (...args) => link.call('enter', ...args),
    pathToSend: (...args) => link.call('pathToSend', ...args),
    deliver: (chat, { name, url }) =>
      withParcel(async (object) => {
        await parcels.put(object, fileURLToPath(url))
        return link.call('receiveFile', object, chat, name)
      }),
    fetch: (visit, path, chat) =>
      withParcel(async (object) => {
        const name = await link.call('sendFile', object, visit, path, maxFileBytes)
        if ((await parcels.sizeOf(object)) > maxFileBytes) throw tooLarge(path, maxFileBytes)
        const folder = chatFolder(mediaTempDir, chat)
        const file = await parcels.take(object, (content) => saveFile(folder, 'sent', { name, mediaType: '' }, content))
        return { ...file, mediaType: (await mediaTypeOf(fileURLToPath(file.url))).mediaType }
      }),
  }
}
