import { createInterface } from 'node:readline/promises'
import { GatewayError } from '../base/errors.js'
import type { LoginStep, Operator } from '../channels/messaging/connector.js'
import type { GatewayOperator } from '../supervisor/services.js'
import { print } from './output.js'

/** White on black whatever the terminal's theme, since not every phone reads an inverted code. */
const onBlack = (line: string): string => (process.stdout.isTTY ? `\x1b[97;40m${line}\x1b[0m` : line)

async function describe(channelId: string, step: LoginStep): Promise<string> {
  switch (step.type) {
    case 'qr': {
      const { renderUnicodeCompact } = await import('uqr')
      const code = renderUnicodeCompact(step.content, { border: 2 }).split('\n').map(onBlack).join('\n')
      return `\nScan this with your phone to log in to ${channelId}:\n\n${code}\n`
    }
    case 'pairing-code':
      return `\nTo log in to ${channelId}, type this code into your phone: ${step.code}\n`
    case 'scanned':
      return 'Scanned. Confirm it on your phone.'
  }
}

export function operatorAtLogin(channelId: string): Operator {
  let shown = Promise.resolve()
  return {
    show(step) {
      shown = shown.then(async () => print(await describe(channelId, step)))
    },
    async askDigits(wrongBefore) {
      await shown
      // Without `terminal`, Ctrl-C stays a signal, and the digits may come through a pipe too.
      const lines = createInterface({ input: process.stdin, terminal: false })
      process.stdout.write(`${wrongBefore ? 'Those were wrong. ' : ''}Type the digits that your phone shows: `)
      if (!process.stdin.readableEnded) for await (const line of lines) return line.normalize('NFKC').trim()
      throw new GatewayError(
        'NEEDS_LOGIN',
        `The phone shows digits to type. Run "tia-gateway login ${channelId}" in a terminal.`,
      )
    },
  }
}

export const terminalOperator: GatewayOperator = {
  atLogin: operatorAtLogin,
  offerPairing: (channelId, code) =>
    print(`\n  To become the owner of ${channelId}, send this to its bot: /pair ${code}\n`),
}
