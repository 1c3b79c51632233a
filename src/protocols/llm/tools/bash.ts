import * as z from 'zod'
import { excerpt } from '../../../base/text.js'
import { SECOND } from '../../../base/time.js'
import { hasPosixShell } from '../../../os/shell.js'
import type { AgentPipe } from '../../transport.js'
import { Clipping } from '../clip.js'
import { describeTool, MAX_OUTPUT_LENGTH, type Spawn, type Tool } from './tool.js'

const bash = describeTool(
  'bash',
  `Runs a command in a fresh ${hasPosixShell() ? 'shell' : 'cmd.exe'} in the working directory, without input. Whatever it leaves running is ended when it exits.`,
  { command: z.string().min(1), timeout_seconds: z.number().min(1).max(1800).default(120) },
)

export const bashTool = (spawn: Spawn, cwd: string): Tool =>
  bash(({ command, timeout_seconds }) => ({
    title: excerpt(command, 80),
    kind: 'execute',
    input: { command },
    run: async (signal) => outputOf(await spawn({ type: 'shell', command, cwd }), timeout_seconds, signal),
  }))

/** Settles only once the command and all that it started are gone. */
async function outputOf({ stdout, exited, end }: AgentPipe, seconds: number, signal: AbortSignal): Promise<string> {
  const output = new Clipping(MAX_OUTPUT_LENGTH)
  let stoppedBecause: string | undefined
  const stop = (reason: string): void => {
    stoppedBecause ??= reason
    end()
  }
  const onCancel = (): void => stop('the user cancelled the turn')
  const limit = setTimeout(stop, seconds * SECOND, `it ran for more than ${seconds} s`)
  signal.addEventListener('abort', onCancel)
  if (signal.aborted) onCancel()

  stdout.setEncoding('utf8').on('data', (text: string) => output.add(text))
  const drained = new Promise((resolve) => stdout.on('close', resolve).on('error', resolve))
  const [how] = await Promise.all([exited, stdout.destroyed || drained])
  clearTimeout(limit)
  signal.removeEventListener('abort', onCancel)

  const withEnding = (ending: string): string => `${output.toString().trimEnd()}\n[${ending}]`.replace(/^\n/, '')
  if (stoppedBecause) throw new Error(withEnding(`The command was stopped: ${stoppedBecause}.`))
  return withEnding(how)
}
