import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdir, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { promisify } from 'node:util'
import { codeOf, GatewayError, messageOf } from '../../base/errors.js'
import { writePrivateFile } from '../../base/files.js'
import { launchd } from './launchd.js'
import type { ManagerCall, Service, ServiceManager } from './manager.js'
import { systemd } from './systemd.js'

const BY_HAND = 'Have your own service manager run "tia-gateway supervise".'

function managerHere(): ServiceManager {
  if (process.platform === 'linux') return systemd
  if (process.platform === 'darwin') return launchd
  throw new GatewayError('SERVICE_UNSUPPORTED', `This needs systemd or launchd. ${BY_HAND}`)
}

async function call({ program }: ServiceManager, calls: ManagerCall[], file: string): Promise<void> {
  for (const { args, mayFail } of calls) {
    await promisify(execFile)(program, args).catch((error) => {
      if (mayFail) return
      const why = codeOf(error) === 'ENOENT' ? `There is no "${program}" here. ${BY_HAND}` : messageOf(error).trim()
      throw new GatewayError('SERVICE_FAILED', `${why}\nThe service's file stays at ${file}.`)
    })
  }
}

/** Also starts it, or restarts the one that it replaces. The file is private, as the environment holds credentials. */
export async function installService(service: Service): Promise<{ file: string; advice: string }> {
  const manager = managerHere()
  const file = manager.fileOf(service.id)
  await mkdir(dirname(service.errorFile), { recursive: true, mode: 0o700 })
  await writePrivateFile(file, manager.describe(service))
  await call(manager, manager.toStart(service.id), file)
  return { file, advice: manager.advice }
}

/** Returns the file that it has removed, if there was one. */
export async function uninstallService(id: string): Promise<string | undefined> {
  const manager = managerHere()
  const file = manager.fileOf(id)
  if (!existsSync(file)) return undefined
  await call(manager, manager.toStop(id), file)
  await rm(file)
  return file
}
