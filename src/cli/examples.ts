import type { Command } from 'commander'

/** For each command, what follows its name and what that does. */
const EXAMPLES: Record<string, Record<string, string>> = {
  start: { '--agent claude --web': 'Chat in the browser, with no config', '-c gateway.json': 'Run that config' },
  supervise: { '-c gateway.json': 'Run as a service; SIGHUP reloads the config' },
  onboard: { '': 'Set up an agent and a channel for this directory' },
  init: { '-c gateway.json': 'Write a starter config' },
  doctor: { '': 'Check everything that a start needs' },
  config: {
    '': 'Show the config, with secrets masked',
    'set gateway.logLevel debug': 'Change one key',
    "set channels.telegram-main.allowFrom '[1001, 1002]'": 'A value may be JSON',
    'set channels.http-main.port 8080': 'A channel is named by its id',
  },
  agents: { '': 'See what can follow --agent' },
  status: { '': 'See what the gateway is doing', '--json': 'The same, for a script' },
  link: { '': 'Get the address to open in a browser' },
  restart: { 'channel/telegram-main': 'Connect that channel anew' },
  login: { 'wechat-main': 'Show a QR code to scan' },
  access: { 'pair telegram-main': 'Get a one-time code', 'allow telegram-main 12345': 'Admit that user' },
  send: {
    'telegram-main:12345 "Deployed."': 'Post as the bot',
    'http-main:ci --prompt "Run the tests"': 'Start a turn',
  },
  chat: { 'telegram-main:12345': 'Join that conversation from this terminal' },
  acp: { 'telegram-main:12345': 'Join that conversation from an editor' },
  host: { '-c host.json': "Lend this machine's agents" },
  reload: { '': 'Take up an edit of the config' },
  channel: { 'stop telegram-main': 'Go offline there', 'start telegram-main': 'Come back' },
  cancel: { 'telegram-main:12345': 'Stop the turn that is running there' },
  history: { '': 'List recent chats', 'telegram-main:12345': 'See whether its answers arrived' },
  log: { '--tail': 'Follow the log', '--json -n 1000': 'Get records for a script' },
  clean: { '': 'Remove what has expired' },
  service: { 'install -c gateway.json': 'Keep it running', uninstall: 'Stop that; the state is kept' },
  completion: {
    'bash >> ~/.bashrc': '',
    'zsh >> ~/.zshrc': '',
    'fish > ~/.config/fish/completions/tia-gateway.fish': '',
  },
}

export function addExamples(program: Command): void {
  for (const command of program.commands) {
    const examples = Object.entries(EXAMPLES[command.name()] ?? {})
    const width = Math.max(...examples.map(([args]) => args.length))
    const lines = examples.map(([args, what]) =>
      `  tia-gateway ${command.name()} ${args.padEnd(width)}   ${what}`.trimEnd(),
    )
    if (lines.length > 0) command.addHelpText('after', `\nExamples:\n${lines.join('\n')}`)
  }
}
