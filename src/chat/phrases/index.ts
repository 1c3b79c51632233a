// Every line that the gateway itself says in a chat. They are plain text, never markup.
import { en } from './en.js'
import { zh } from './zh.js'

export type Phrases = typeof en

export const LANGUAGES = ['en', 'zh'] as const
export type Language = (typeof LANGUAGES)[number]

export const phrases: Record<Language, Phrases> = { en, zh }

/** The language that a text is in, if it tells. Someone who writes Chinese also writes "ok" and pastes code. */
export function languageOf(text: string): Language | undefined {
  const opening = text.slice(0, 200)
  if (/\p{Script=Hiragana}|\p{Script=Katakana}/u.test(opening)) return 'en'
  if (/\p{Script=Han}/u.test(opening)) return 'zh'
  return /^[\p{L}']+,?( [\p{L}']+,?){3}/u.test(opening) ? 'en' : undefined
}
