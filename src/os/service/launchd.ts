import { homedir, userInfo } from 'node:os'
import { join } from 'node:path'
import type { ServiceManager } from './manager.js'

type Value = string | number | boolean | Value[] | { [key: string]: Value }

const escaped = (text: string): string => text.replace(/[&<>\r]/g, (sign) => `&#${sign.charCodeAt(0)};`)

function plist(value: Value): string {
  if (typeof value === 'string') return `<string>${escaped(value)}</string>`
  if (typeof value === 'number') return `<integer>${value}</integer>`
  if (typeof value === 'boolean') return `<${value}/>`
  if (Array.isArray(value)) return `<array>${value.map(plist).join('')}</array>`
  const entries = Object.entries(value).map(([key, item]) => `<key>${escaped(key)}</key>${plist(item)}\n`)
  return `<dict>\n${entries.join('')}</dict>`
}

const fileOf = (id: string): string => join(homedir(), 'Library/LaunchAgents', `${id}.plist`)
const domain = (): string => `gui/${userInfo().uid}`
const toStop: ServiceManager['toStop'] = (id) => [{ args: ['bootout', `${domain()}/${id}`], mayFail: true }]

export const launchd: ServiceManager = {
  program: 'launchctl',
  fileOf,
  describe: (service) => `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">${plist({
    Label: service.id,
    ProgramArguments: service.command,
    WorkingDirectory: service.directory,
    EnvironmentVariables: service.environment,
    RunAtLoad: true,
    KeepAlive: { SuccessfulExit: false },
    ExitTimeOut: service.stopTimeoutSeconds,
    StandardErrorPath: service.errorFile,
  })}</plist>
`,
  toStart: (id) => [...toStop(id), { args: ['bootstrap', domain(), fileOf(id)] }],
  toStop,
  advice: 'It starts whenever you log in.',
}
