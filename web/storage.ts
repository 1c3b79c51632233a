// This channel's corner of localStorage. Where that is full or forbidden, a value lasts until the page is closed.
import { boot } from './gateway/boot.js'

const unsaved = new Map<string, string | undefined>()
const keyOf = (name: string): string => `tia-gateway:${boot.channelId}:${name}`

export function recall(name: string): string | undefined {
  try {
    return unsaved.has(name) ? unsaved.get(name) : (localStorage.getItem(keyOf(name)) ?? undefined)
  } catch {
    return undefined
  }
}

export function remember(name: string, value: string | undefined): void {
  try {
    if (value) localStorage.setItem(keyOf(name), value)
    else localStorage.removeItem(keyOf(name))
    unsaved.delete(name)
  } catch {
    unsaved.set(name, value)
  }
}

export function recallJson<Value>(name: string): Value | undefined {
  try {
    return JSON.parse(recall(name) ?? '')
  } catch {
    return undefined
  }
}
