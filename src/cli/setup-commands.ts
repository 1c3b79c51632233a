import { Argument, type Command } from 'commander'
import { optionsOf, reporting, withConfig } from './options.js'

/** The commands that make, change and check a config. */
export function addSetupCommands(program: Command): void {
  withConfig(program.command('onboard'))
    .description('set up the agent and the channels step by step, and save the config')
    .action(async (_options, command) => (await import('./setup/onboard.js')).onboard(optionsOf(command)))
  withConfig(program.command('init'))
    .description('write a starter config with comments (tia-gateway.config.json, or --config)')
    .action(async (_options, command) => (await import('./setup/init.js')).init(optionsOf(command)))
  reporting(program.command('doctor'))
    .description('try Node, the config, the state, each agent and each credential')
    .action(async (_options, command) => (await import('./setup/doctor.js')).doctor(optionsOf(command)))
  reporting(program.command('config'))
    .description('show the effective config with secrets masked, or change one key')
    .addArgument(new Argument('[action]').choices(['get', 'set', 'unset']).default('get'))
    .argument('[key]', 'such as gateway.logLevel')
    .argument('[value]', 'JSON, or plain text')
    .action(async (action, key, value, _options, command) =>
      (await import('./config.js')).config(action, key, value, optionsOf(command)),
    )
}
