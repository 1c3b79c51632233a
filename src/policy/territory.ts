import { isInside, realPath, under } from '../os/paths.js'

/** The part of the disk that counts as an agent's own. */
export interface Territory {
  cwd: string
  /** The gateway's config and state, which stay closed even inside `cwd`. */
  closed: readonly string[]
  /** Folders inside those that are open all the same, such as the conversation's received files. */
  granted: readonly string[]
}

export type Place = 'inside' | 'outside' | 'closed'

type Locate = (path: string) => { place: Place; path: string }

/** Where a path really leads, links followed. One that cannot be followed is outside. */
export const locate = (territory: Territory, path: string): ReturnType<Locate> => locatorOf(territory)(path)

/** For many paths at one moment: it follows the links to the territory's own folders only once. */
export function locatorOf(territory: Territory): Locate {
  const followed = new Map<string, string>()
  const follow = (folder: string): string => {
    if (!followed.has(folder)) followed.set(folder, realPath(folder))
    return followed.get(folder) as string
  }
  return (path) => {
    try {
      const real = realPath(under(territory.cwd, path))
      const within = (folder: string): boolean => isInside(follow(folder), real)
      if (territory.granted.some(within)) return { place: 'inside', path: real }
      if (territory.closed.some(within)) return { place: 'closed', path: real }
      return { place: within(territory.cwd) ? 'inside' : 'outside', path: real }
    } catch {
      return { place: 'outside', path }
    }
  }
}
