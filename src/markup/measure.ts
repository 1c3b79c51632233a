import type { TextLimit } from './types.js'

export function measure(text: string, unit: TextLimit['unit']): number {
  return unit === 'utf8' ? Buffer.byteLength(text) : text.length
}
