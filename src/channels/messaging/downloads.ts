import { chmod, rename, rm, stat } from 'node:fs/promises'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../../base/errors.js'
import { type Deferred, deferred } from '../../base/promises.js'
import { SECOND } from '../../base/time.js'
import type { LostFile, StoredMessage } from '../../chat/messages.js'
import type { ReceivedFile } from '../../chat/turn-events.js'
import { chatFolder, discardFile, fileAt, newFilePath } from '../../media/chat-files.js'
import { mediaTypeOf } from '../../media/media-type.js'
import type { ChannelContext } from '../contract.js'
import { type Connector, type Downloaded, type IncomingAttachment, PlatformError } from './connector.js'
import { failureOf, needsAPerson } from './failures.js'
import type { MessagingSettings } from './settings.js'

const MAX_ATTEMPTS = 3
const AT_ONCE = 16
/** So that one chat's large or stalled files hold up no other's. */
const AT_ONCE_IN_A_CHAT = 4

type Incomplete = Pick<StoredMessage, 'seq' | 'chat' | 'unfetched'>

/** Fetches the files of messages that are stored already. What a crash interrupts is still in the inbox, and is fetched anew. */
export class Downloads {
  readonly #context: ChannelContext<MessagingSettings>
  readonly #connector: Connector
  readonly #fail: (error: unknown) => void
  readonly #waiting: Incomplete[] = []
  readonly #running = new Set<Incomplete>()
  /** Set while the connector is offline. */
  #comeback: Deferred<void> | undefined = deferred()

  constructor(context: ChannelContext<MessagingSettings>, connector: Connector, fail: (error: unknown) => void) {
    this.#context = context
    this.#connector = connector
    this.#fail = fail
  }

  async resume(): Promise<void> {
    for (const message of await this.#context.store.inbox.unfetched(this.#context.id)) this.add(message)
  }

  setOnline(online: boolean): void {
    if (online) this.#comeback?.resolve()
    this.#comeback = online ? undefined : (this.#comeback ?? deferred())
  }

  add(message: Incomplete): void {
    this.#waiting.push(message)
    this.#startNext()
  }

  #startNext(): void {
    if (this.#running.size >= AT_ONCE) return
    const running = [...this.#running]
    const index = this.#waiting.findIndex(
      ({ chat }) => running.filter((other) => other.chat === chat).length < AT_ONCE_IN_A_CHAT,
    )
    if (index >= 0) this.#complete(this.#waiting.splice(index, 1)[0] as Incomplete).catch(this.#fail)
  }

  async #complete(message: Incomplete): Promise<void> {
    this.#running.add(message)
    const results: (ReceivedFile | LostFile)[] = []
    for (const attachment of message.unfetched as IncomingAttachment[])
      results.push(await this.#fetch(message, attachment))
    await this.#context.supervisor.addFiles(message.seq, {
      files: results.filter((result) => 'url' in result),
      lostFiles: results.filter((result) => 'why' in result),
    })
    this.#running.delete(message)
    this.#startNext()
  }

  async #fetch({ chat }: Incomplete, attachment: IncomingAttachment): Promise<ReceivedFile | LostFile> {
    const name = attachment.name ?? attachment.kind
    let path: string | undefined
    try {
      path = await newFilePath(chatFolder(this.#context.mediaRoot, chat), 'received', name)
      // Under another name until it is whole, so that nobody takes half a file for all of it.
      const partial = `${dirname(path)}.part`
      const { mediaType } = await this.#download(attachment, partial).catch(async (error) => {
        await rm(partial, { force: true })
        throw error
      })
      await chmod(partial, 0o600)
      await rename(partial, path)
      return await this.#describe(path, attachment, mediaType)
    } catch (error) {
      if (path) await discardFile(path)
      const failure = failureOf(error)
      if (needsAPerson(failure)) throw error
      this.#context.log.warn(`A file could not be fetched. ${messageOf(error)}`, { chat })
      return { name, why: failure.type === 'too-large' ? 'too-large' : 'unavailable' }
    }
  }

  async #download({ ref }: IncomingAttachment, path: string): Promise<Downloaded> {
    for (let attempt = 1; ; attempt++) {
      // Or an outage of two seconds would use up all attempts.
      await this.#comeback?.promise
      try {
        if (ref === undefined || !this.#connector.download)
          throw new PlatformError({ type: 'refused' }, 'The platform does not hand it out.')
        return await this.#connector.download(ref, { path, maxBytes: this.#context.maxFileBytes })
      } catch (error) {
        const failure = failureOf(error)
        if (attempt >= MAX_ATTEMPTS || (failure.type !== 'retry' && failure.type !== 'rate-limited')) throw error
        await rm(path, { force: true })
        await sleep(failure.type === 'rate-limited' ? failure.retryAfterMs : (attempt * SECOND) / 2)
      }
    }
  }

  async #describe(
    saved: string,
    { kind, name, mediaType: declared }: IncomingAttachment,
    found: string | undefined,
  ): Promise<ReceivedFile> {
    const { inlineImages, maxInlineImageBytes } = this.#context.settings
    const { mediaType, extension } = await mediaTypeOf(saved, found ?? declared)
    // Agents' tools go by the extension, and a photo comes without a name.
    const path = !name && extension ? `${saved}.${extension}` : saved
    await rename(saved, path)
    const fits = (await stat(path)).size <= maxInlineImageBytes
    const voice = kind === 'voice'
    return {
      ...fileAt(path, mediaType),
      voice,
      inline: fits && (voice || (inlineImages && mediaType.startsWith('image/'))),
    }
  }
}
