import { useSyncExternalStore } from 'react'

function onRouteChange(listener: () => void): () => void {
  addEventListener('hashchange', listener)
  return () => removeEventListener('hashchange', listener)
}

export const hrefOf = (...steps: string[]): string => `#${steps.map(encodeURIComponent).join('/')}`

function decoded(step: string): string {
  try {
    return decodeURIComponent(step)
  } catch {
    return step
  }
}

/** The steps of an address such as `#dashboard/channels`. */
export const useRoute = (): string[] =>
  useSyncExternalStore(onRouteChange, () => location.hash)
    .slice(1)
    .split('/')
    .map(decoded)
