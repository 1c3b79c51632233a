// The commands that lead into a chat.
import type { Command } from 'commander'
import { optionsOf, reporting, withConfig } from './options.js'

export function addTalkingCommands(program: Command): void {
  reporting(program.command('link'))
    .description("print the web chat's address, with its token")
    .action(async (_options, command) => (await import('./link.js')).link(optionsOf(command)))
  withConfig(program.command('send'))
    .description('post to a chat as the bot, or start a turn there')
    .argument('<chat>', '<channel id>:<chat id>')
    .argument('[text]', 'Markdown; read from standard input if there is neither text nor a file, or if it is -')
    .option('--file <path or URL>', 'attach a file; may be repeated', (file, files: string[] = []) => [...files, file])
    .option('--prompt', 'give it to the agent, whose answer goes to the chat')
    .showHelpAfterError('Usage: tia-gateway send CHAT [TEXT]. A text that begins with "-" goes after "--".')
    .action(async (chat, text, _options, command) => (await import('./send.js')).send(chat, text, optionsOf(command)))
  withConfig(program.command('chat'))
    .description('join a conversation from this terminal, or through pipes with one prompt a line')
    .argument('[chat]', '<channel id>:<chat id>; without it, the recent conversations are offered')
    .action(async (chat, _options, command) => (await import('./chat/command.js')).chat(chat, optionsOf(command)))
  withConfig(program.command('acp'))
    .description('be an ACP agent on standard input and output, so that an editor can join conversations')
    .argument('[chat]', '<channel id>:<chat id>, whose conversation each new session joins')
    .action(async (chat, _options, command) => (await import('./acp/command.js')).serveAcp(chat, optionsOf(command)))
  withConfig(program.command('cancel'))
    .description("cancel a chat's running turn")
    .argument('<chat>', '<channel id>:<chat id>')
    .action(async (chat, _options, command) => (await import('./steering.js')).cancel(chat, optionsOf(command)))
}
