import { text as textOf } from 'node:stream/consumers'
import { GatewayError } from '../base/errors.js'
import { type CommonOptions, print } from './output.js'
import { ask } from './running.js'

interface SendOptions extends CommonOptions {
  file?: string[]
  prompt?: boolean
}

export async function send(chat: string, given: string | undefined, options: SendOptions): Promise<void> {
  const { file: sources = [], prompt: asPrompt } = options
  const place = await ask(options, 'mediaFor', chat)
  const fromInput = given === '-' || (given === undefined && sources.length === 0 && !process.stdin.isTTY)
  const text = (fromInput ? await textOf(process.stdin) : (given ?? '')).trim()
  if (!text && sources.length === 0)
    throw new GatewayError('USAGE', 'There is nothing to send. Give a text, pipe one in, or use --file.')

  const files = []
  for (const source of sources) files.push(await (await import('../media/sources.js')).fileFrom(source, place))
  await ask(options, 'post', chat, { text, files, asPrompt })
  print(asPrompt ? `The prompt is queued; its answer goes to ${chat}.` : `Queued for ${chat}.`)
}
