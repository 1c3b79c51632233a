// Shell completion, made from the commands themselves so that it cannot fall behind them.
import type { Command } from 'commander'

interface Entry {
  /** Empty for the program itself. */
  name: string
  /** Its subcommands, or the choices for its first argument. */
  words: string[]
  flags: string[]
}

function entryOf(command: Command): Entry {
  const help = command.createHelp()
  return {
    name: command.parent ? command.name() : '',
    words: [
      ...help.visibleCommands(command).map((sub) => sub.name()),
      ...(command.registeredArguments[0]?.argChoices ?? []),
    ],
    flags: help.visibleOptions(command).flatMap(({ long }) => long ?? []),
  }
}

/** Sets `offers` from `command`, in the syntax that bash and zsh share. */
const offersByCommand = (entries: Entry[]): string =>
  [
    '  case "$command" in',
    ...entries.map(({ name, words, flags }) => `    '${name}') offers='${[...words, ...flags].join(' ')}' ;;`),
    '  esac',
  ].join('\n')

const namesIn = (entries: Entry[]): string[] => entries.flatMap(({ name }) => name || [])

const SCRIPTS = {
  bash: (entries: Entry[]) => `_tia_gateway() {
  local word command='' offers=''
  case "\${COMP_WORDS[COMP_CWORD-1]}" in -c|--config|--cwd|--file) COMPREPLY=(); return ;; esac
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case "$word" in ${namesIn(entries).join('|')}) command=$word; break ;; esac
  done
${offersByCommand(entries)}
  COMPREPLY=($(compgen -W "$offers" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _tia_gateway tia-gateway`,

  zsh: (entries: Entry[]) => `_tia_gateway() {
  local word command='' offers=''
  case "\${words[CURRENT-1]}" in -c|--config|--cwd|--file) _files; return ;; esac
  for word in "\${(@)words[2,CURRENT-1]}"; do
    case "$word" in ${namesIn(entries).join('|')}) command=$word; break ;; esac
  done
${offersByCommand(entries)}
  compadd -- \${=offers}
}
compdef _tia_gateway tia-gateway`,

  fish: (entries: Entry[]) =>
    entries
      .flatMap(({ name, words, flags }) => {
        const when = name
          ? `__fish_seen_subcommand_from ${name}`
          : `not __fish_seen_subcommand_from ${namesIn(entries).join(' ')}`
        const offers = flags.map((flag) => `-l ${flag.slice(2)}${/^--(config|cwd|file)$/.test(flag) ? ' -rF' : ''}`)
        return [`-f -a '${words.join(' ')}'`, ...offers].map((offer) => `complete -c tia-gateway -n '${when}' ${offer}`)
      })
      .join('\n'),
}

export const completionScript = (program: Command, shell: keyof typeof SCRIPTS): string =>
  SCRIPTS[shell]([program, ...program.commands].map(entryOf))
