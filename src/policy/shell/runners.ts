// Programs whose work is to run other programs, or to change what a later word will run.
import { programName } from './part.js'

const names = (list: string): Set<string> => new Set(list.trim().split(/\s+/))

/** What these run stands among their arguments. */
const WRAPPERS = names(`
  sudo doas su runuser pkexec sg env command builtin exec eval time timeout gtimeout nice ionice chrt taskset nohup
  setsid stdbuf unbuffer watch flock chroot unshare nsenter setpriv prlimit strace ltrace script busybox toybox
  caffeinate arch systemd-run ssh noglob nocorrect repeat
  alias trap export declare typeset local readonly let read mapfile readarray hash enable compgen`)

const SHELLS = names('sh bash zsh dash ash ksh mksh')

/** What these run comes from their input, or is in a language that we do not read. */
const UNFORESEEABLE = names('xargs parallel source at batch fish csh tcsh nu cmd powershell pwsh wsl')

const FIND_ACTION = /^-(exec|ok)(dir)?$/

/** Bash runs a substitution in an array's index even when it is quoted, as in `test -v 'a[$(rm x)]'`. */
export const hasLiveIndex = (word: string): boolean => /^[^[]*\w\[[^\]]*(\$\(|`)/.test(word)

const isScriptFlag = (word = ''): boolean => /^-[a-z]*c$/.test(word)

/** Whether the program at `index` runs something that its arguments do not show. */
export function isUnforeseeable(words: string[], index: number): boolean {
  const program = programName(words[index] ?? '')
  if (SHELLS.has(program)) return !isScriptFlag(words[index + 1])
  if (program === 'find') return words.some((word) => FIND_ACTION.test(word))
  if (program === '.') return /^[^-]/.test(words[index + 1] ?? '')
  // These can start a shell that reads its input.
  if (program === 'su') return !words.some(isScriptFlag)
  if (program === 'sudo' || program === 'doas') return /^(-[a-zA-Z]*[si]|--shell|--login)$/.test(words.at(-1) ?? '')
  return UNFORESEEABLE.has(program)
}

export function runsOthers(words: string[], expands: boolean): boolean {
  const program = programName(words[0] ?? '')
  if (program === 'printf' && words[1]?.startsWith('-v')) return true
  if (program === 'find' && expands) return true
  return WRAPPERS.has(program) || SHELLS.has(program) || isUnforeseeable(words, 0) || words.some(hasLiveIndex)
}

/** The script in `["bash", "-lc", script]`, which is how some agents write every command. */
export function scriptIn(argv: unknown): string | undefined {
  if (!Array.isArray(argv) || argv.length !== 3) return undefined
  const [shell, flag, script] = argv.map(String) as [string, string, string]
  const isSystemShell = /^((\/usr|\/usr\/local|\/opt\/homebrew)?\/bin\/)?(ba|z|da)?sh$/.test(shell)
  return isSystemShell && /^-l?c$/.test(flag) ? script : undefined
}
