import { Argument, type Command } from 'commander'
import { optionsOf, reporting } from './options.js'

const CONFIG_EXAMPLES = `
Examples:
  tia-gateway config get gateway.logLevel
  tia-gateway config set channels.telegram-main.allowFrom '[1001, 1002]'
  tia-gateway config set channels.http-main.token '\${GATEWAY_TOKEN}'`

/** The commands that make, change and check a config. */
export function addSetupCommands(program: Command): void {
  reporting(program.command('config'))
    .description('show the effective config with secrets masked, or change one key')
    .addArgument(new Argument('[action]').choices(['get', 'set', 'unset']).default('get'))
    .argument('[key]', 'such as gateway.logLevel')
    .argument('[value]', 'JSON, or plain text')
    .addHelpText('after', CONFIG_EXAMPLES)
    .action(async (action, key, value, _options, command) =>
      (await import('./config.js')).config(action, key, value, optionsOf(command)),
    )
}
