// Reading a command without a grammar. It finds too much, so it is good only for holding a command back.
import { ANY_PROGRAM, guessesAmong, NOT_A_COMMAND, type Part } from './part.js'

const QUOTED_WORD = /(?:"[^"]*"|'[^']*'|\\.|[^\s;&|<>()`="'\\])+/g

const fragmentsOf = (text: string): string[] => text.replace(/["']/g, '').match(/[^\s;&|<>()`=,]+/g) ?? []

/** A backslash is an escape in one shell and parts folders in another, so both readings count. */
const readingsOf = (text: string): string[] => [...new Set([text, text.replace(/\\\n|[\\^]/g, '')])]

export const roughGuesses = (text: string): Part[] => readingsOf(text).map(fragmentsOf).flatMap(guessesAmong)

export const unreadable = (text: string): Part[] => [NOT_A_COMMAND, ANY_PROGRAM, ...roughGuesses(text)]

/** Whatever in a command might be a path. */
export function roughWords(text: string): string[] {
  const whole = (text.match(QUOTED_WORD) ?? []).map((word) => word.replace(/["']|\\(?=\W)/g, ''))
  const words = [...whole, ...readingsOf(text).flatMap(fragmentsOf)]
  // As in `curl -d @file` and `tar -Cfolder`.
  return [...new Set(words.flatMap((word) => [word, word.replace(/^(@|-\w)/, '')]))].filter(Boolean)
}

/** The folder is only looked ahead at: after a `cd` inside quotes, it may reach past the next real one. */
const CHANGE_OF_FOLDER = /\b(?:cd|pushd)(?: +-[-LP](?= ))?(?= +((?:"[^"]*"|'[^']*'|\\.|[^\s;&|)])+)| *[;&\n])/g

/** The first folders that a command changes to. */
export function foldersEntered(text: string, max: number): string[] {
  const folders: string[] = []
  for (const [, folder = '~'] of text.matchAll(CHANGE_OF_FOLDER))
    if (folders.push(folder.replace(/["']|\\(?=[ ()&])/g, '')) === max) break
  return folders
}
