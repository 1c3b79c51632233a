// The command line. Each command's code is loaded only when it runs, so that the quick ones stay quick.
import { Argument, Command, Option } from 'commander'
import { GatewayError } from '../base/errors.js'
import { LOG_LEVELS } from '../base/log.js'
import { VERSION } from '../base/version.js'
import { addExamples } from './examples.js'
import { addOperatingCommands } from './operating-commands.js'
import { optionsOf, reporting, withConfig } from './options.js'
import { isTerminal } from './output.js'
import { addSetupCommands } from './setup-commands.js'

const EXAMPLES = `
Examples:
  tia-gateway                           Set up step by step the first time, then run
  tia-gateway --agent claude --web      Chat with Claude Code in the browser, with no config
  tia-gateway --config gateway.json     Run that config, and remember it for this directory
  tia-gateway status                    See what the running gateway is doing`

const withStartFlags = (command: Command): Command =>
  withConfig(command)
    .option('--agent <preset or command>', 'the agent to run, instead of the configured one')
    .option('--cwd <dir>', "the agent's directory")
    .option('--web', 'add the web chat')
    .option('--auto-approve', 'allow what agents ask permission for, without asking anyone')
    .option('--login', 'log in to WeChat and WhatsApp anew')
    .option('--takeover', 'take platform accounts over from another gateway')
    .option('--show-thoughts', "show the agent's thinking in chats")
    .option('--show-tools', "show the agent's tool calls in chats")
    .addOption(new Option('--log-level <level>', 'how much to log').choices(LOG_LEVELS))
    .option('--verbose', 'the same as --log-level debug')

function createProgram(): Command {
  const program = new Command('tia-gateway')
    .description('Work with your coding agent from a chat app, a browser or your own program.')
    .version(VERSION, '-v, --version')
    .enablePositionalOptions()
    .showSuggestionAfterError()
    .addHelpText('after', EXAMPLES)

  withStartFlags(program)
    .argument('[command]')
    .usage('[command] [options]')
    .action(async (unknown: string | undefined) => {
      if (unknown) throw new GatewayError('USAGE', `There is no command "${unknown}". "tia-gateway --help" lists them.`)
      if (isTerminal()) await (await import('./setup/first-run.js')).onboardIfNeeded(optionsOf(program))
      await (await import('./run.js')).start(optionsOf(program))
    })
  withStartFlags(program.command('start'))
    .description('run the gateway, with output for a person (the default)')
    .action(async (_options, command) => (await import('./run.js')).start(optionsOf(command)))
  withStartFlags(program.command('supervise'))
    .description('run the gateway as a service, with JSON lines for output')
    .action(async (_options, command) => (await import('./run.js')).supervise(optionsOf(command)))
  addSetupCommands(program)
  reporting(program.command('host'))
    .description("lend this machine's agents to a gateway elsewhere, over NATS")
    .action(async (_options, command) => (await import('./host.js')).host(optionsOf(command)))
  reporting(program.command('agents'))
    .description('list the agents, and which are installed')
    .action(async (_options, command) => (await import('./agents.js')).agents(optionsOf(command)))
  reporting(program.command('status'))
    .description('show the actors of the running gateway')
    .action(async (_options, command) => (await import('./status.js')).status(optionsOf(command)))
  reporting(program.command('link'))
    .description("print the web chat's address, with its token")
    .action(async (_options, command) => (await import('./link.js')).link(optionsOf(command)))
  withConfig(program.command('restart'))
    .description('restart one actor')
    .argument('<name>', 'as "status" shows it, such as channel/http-main')
    .option('--force', 'end its thread without notice, as a crash would')
    .action(async (name, _options, command) => (await import('./restart.js')).restart(name, optionsOf(command)))
  withConfig(program.command('login'))
    .description('log in to WeChat or WhatsApp; a running gateway takes the login up')
    .argument('<channel>', "the channel's id")
    .action(async (id, _options, command) => (await import('./login.js')).login(id, optionsOf(command)))
  reporting(program.command('access'))
    .description('see and change who may talk to the agent')
    .addArgument(new Argument('[action]').choices(['list', 'pair', 'allow', 'revoke', 'owner']).default('list'))
    .argument('[channel]', "the channel's id")
    .argument('[user]', "the person's id on that platform")
    .action(async (action, id, user, _options, command) =>
      (await import('./access.js')).access(action, id, user, optionsOf(command)),
    )
  withConfig(program.command('send'))
    .description('post to a chat as the bot, or start a turn there')
    .argument('<chat>', '<channel id>:<chat id>')
    .argument('[text]', 'Markdown; read from standard input if there is neither text nor a file, or if it is -')
    .option('--file <path or URL>', 'attach a file; may be repeated', (file, files: string[] = []) => [...files, file])
    .option('--prompt', 'give it to the agent, whose answer goes to the chat')
    .action(async (chat, text, _options, command) => (await import('./send.js')).send(chat, text, optionsOf(command)))
  withConfig(program.command('chat'))
    .description('join a conversation from this terminal, or through pipes with one prompt a line')
    .argument('[chat]', '<channel id>:<chat id>; without it, the recent conversations are offered')
    .action(async (chat, _options, command) => (await import('./chat/command.js')).chat(chat, optionsOf(command)))
  withConfig(program.command('acp'))
    .description('be an ACP agent on standard input and output, so that an editor can join conversations')
    .argument('[chat]', '<channel id>:<chat id>, whose conversation each new session joins')
    .action(async (chat, _options, command) => (await import('./acp/command.js')).serveAcp(chat, optionsOf(command)))
  addOperatingCommands(program)
  program
    .command('help [command]', { hidden: true })
    .action((name) => (program.commands.find((command) => command.name() === name) ?? program).help())
  addExamples(program)
  return program
}

export async function main(argv: string[]): Promise<void> {
  // A reader that has gone, such as `head`, is no reason to crash.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})
  try {
    // Node 22 calls its SQLite experimental.
    process.removeAllListeners('warning')
    await createProgram().parseAsync(argv)
  } catch (error) {
    const failure = (await import('../base/failures.js')).explainFailure(error)
    if (!failure) throw error
    process.stderr.write(`${failure.message}\n`)
    process.exitCode = 1
  }
  // Some platforms' libraries leave timers running for minutes.
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((flushed) => stream.write('', flushed))),
  )
  process.exit()
}
