import { basename } from 'node:path'

export interface Preset {
  label: string
  description: string
  /** Fetched with npx when `command` is not installed. The first has the command. */
  packages: string[]
  command: string
  args: string[]
  env?: Record<string, string>
  /** Above 1 only where sessions in one process were seen not to disturb each other. */
  sessionsPerProcess: number
  /** Sharing a process is known to go wrong, whatever the config says. */
  neverShares?: boolean
  /** The oldest Node that it supports, where that is newer than ours. */
  needsNode?: [major: number, minor: number]
  /** Set where no mode makes it ask before every risky step. */
  asks?: 'never' | 'seldom'
  /** It sends no input for a shell call, but the title is the command itself and never the model's words. */
  titleIsCommand?: boolean
  /** At the end of a turn it reports the tokens of all turns since the session was opened. */
  totalsTokens?: boolean
  /** It reports neither tokens nor cost. */
  uncounted?: boolean
}

/** Twice the default limit on open sessions, so that under it one process holds them all and is warm for the next. */
const SHARED = 20

export const PRESETS: Readonly<Record<string, Preset>> = {
  claude: {
    label: 'Claude Code',
    description: 'Claude Code ACP',
    packages: ['@agentclientprotocol/claude-agent-acp'],
    command: 'claude-agent-acp',
    args: [],
    sessionsPerProcess: SHARED,
    needsNode: [22, 0],
  },
  codex: {
    label: 'Codex CLI',
    description: 'Codex ACP',
    packages: ['@agentclientprotocol/codex-acp'],
    command: 'codex-acp',
    args: [],
    sessionsPerProcess: SHARED,
    needsNode: [22, 15],
    asks: 'seldom',
  },
  copilot: {
    label: 'GitHub Copilot',
    description: 'GitHub Copilot ACP-compatible mode',
    packages: ['@github/copilot'],
    command: 'copilot',
    args: ['--acp'],
    sessionsPerProcess: SHARED,
    totalsTokens: true,
  },
  gemini: {
    label: 'Gemini CLI',
    description: 'Gemini CLI ACP',
    packages: ['@google/gemini-cli'],
    command: 'gemini',
    args: ['--acp'],
    // Without the first it runs under a wrapper of 180 MB; without the second it silently ignores MCP servers.
    env: { GEMINI_CLI_NO_RELAUNCH: 'true', GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    sessionsPerProcess: SHARED,
    titleIsCommand: true,
  },
  opencode: {
    label: 'OpenCode',
    description: 'OpenCode ACP',
    packages: ['opencode-ai'],
    command: 'opencode',
    args: ['acp'],
    // It has no mode that asks, only this setting.
    env: { OPENCODE_PERMISSION: JSON.stringify({ bash: 'ask', edit: 'ask', webfetch: 'ask' }) },
    // Its sessions share MCP connections, headers included.
    sessionsPerProcess: 1,
    neverShares: true,
  },
  pi: {
    label: 'pi',
    description: 'pi coding agent ACP',
    packages: ['pi-acp', '@earendil-works/pi-coding-agent'],
    command: 'pi-acp',
    args: [],
    // Opening a session closes all others.
    sessionsPerProcess: 1,
    neverShares: true,
    needsNode: [22, 19],
    asks: 'never',
    uncounted: true,
  },
  qwen: {
    label: 'Qwen Code',
    description: 'Qwen Code ACP',
    packages: ['@qwen-code/qwen-code'],
    command: 'qwen',
    args: ['--acp'],
    sessionsPerProcess: SHARED,
    needsNode: [22, 0],
  },
}

export function npxArguments({ packages, command, args }: Preset): string[] {
  const what = packages.length === 1 ? packages : [...packages.flatMap((name) => ['-p', name]), command]
  return ['-y', ...what, ...args]
}

/** The preset whose program a command line runs, so that what we know of that agent holds there too. */
export function recognize(command: string, args: readonly string[]): Preset | undefined {
  const program = basename(command).replace(/\.(exe|cmd)$/i, '')
  const unversioned = args.map((word) => word.replace(/(?<=.)@[^/]*$/, ''))
  return Object.values(PRESETS).find(
    (preset) => preset.command === program || unversioned.includes(preset.packages[0] ?? ''),
  )
}

/** Says so if an agent needs a newer Node than this one. */
export function nodeAdvice({ label, needsNode }: Pick<Preset, 'label' | 'needsNode'>): string | undefined {
  if (!needsNode) return undefined
  const [major = 0, minor = 0] = process.versions.node.split('.').map(Number)
  if (major > needsNode[0] || (major === needsNode[0] && minor >= needsNode[1])) return undefined
  return `${label} needs Node ${needsNode.join('.')} or newer, and this is Node ${process.versions.node}.`
}
