import { homedir } from 'node:os'
import { join } from 'node:path'
import { GatewayError } from '../../base/errors.js'
import type { ServiceManager } from './manager.js'

const unitOf = (id: string): string => `${id}.service`
const withoutSpecifiers = (text: string): string => text.replaceAll('%', '%%')

/** systemd reads every escape that JSON writes. */
const quoted = (text: string): string => withoutSpecifiers(JSON.stringify(text))

/** Only in a command is `$` special. */
const argument = (text: string): string => quoted(text).split('$').join('$$')

/** This setting takes no quotes. The slash keeps a last space or backslash from being read as syntax. */
function directoryOf(path: string): string {
  if (/[\r\n]/.test(path))
    throw new GatewayError('SERVICE_FAILED', 'systemd cannot start in a directory with a line break in its name.')
  return `${withoutSpecifiers(path)}/`
}

export const systemd: ServiceManager = {
  program: 'systemctl',
  fileOf: (id) => join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd/user', unitOf(id)),
  describe: ({ id, command, directory, environment, stopTimeoutSeconds }) => `[Unit]
Description=${id}

[Service]
ExecStart=${command.map(argument).join(' ')}
ExecReload=kill -HUP $MAINPID
WorkingDirectory=${directoryOf(directory)}
${Object.entries(environment)
  .map(([name, value]) => `Environment=${quoted(`${name}=${value}`)}`)
  .join('\n')}
Restart=on-failure
RestartSec=5
# Only the gateway is signalled, so that its agents can finish their turns.
KillMode=mixed
TimeoutStopSec=${stopTimeoutSeconds}

[Install]
WantedBy=default.target
`,
  toStart: (id) =>
    [['daemon-reload'], ['enable', unitOf(id)], ['restart', unitOf(id)]].map((args) => ({ args: ['--user', ...args] })),
  toStop: (id) => [{ args: ['--user', 'disable', '--now', unitOf(id)] }],
  advice: 'To keep it running while you are logged out, run "loginctl enable-linger".',
}
