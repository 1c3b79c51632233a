import { readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { isAbsolute } from 'node:path'
import { under } from '../os/paths.js'
import { locatorOf, type Place, type Territory } from './territory.js'

export interface Location {
  place: Place
  /** With links followed. */
  path: string
}

/** All that the policy knows of the disk. */
export interface Disk {
  /** Makes a path absolute, from the agent's directory or `~`, and follows no link. */
  spell(path: string): string
  locate(path: string): Location
  /** The names in a folder. None, if it cannot be read. */
  list(folder: string): string[]
}

const HOME = /^(~|\$HOME|\$\{HOME\}|%USERPROFILE%)(?=$|[/\\])/

export const isAnchored = (path: string): boolean => isAbsolute(path) || HOME.test(path)

/** It remembers what it has seen, so it serves one decision only. */
export function diskOf(territory: Territory, home = homedir()): Disk {
  const locate = locatorOf(territory)
  const seen = new Map<string, Location>()
  const spell = (path: string): string =>
    under(
      territory.cwd,
      path.replace(HOME, () => home),
    )
  return {
    spell,
    locate(path) {
      const location = seen.get(path) ?? locate(spell(path))
      seen.set(path, location)
      return location
    },
    list(folder) {
      try {
        return readdirSync(folder)
      } catch {
        return []
      }
    },
  }
}
