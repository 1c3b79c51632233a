/** One simple command of a script, or a guess at one. */
export interface Part {
  /** The program and its arguments, without quotes. Empty for what is no command, such as a loop's head. */
  words: string[]
  /**
   * `clear` does what its words say. `obscured` does more, so no rule allows it.
   * `guessed` may be run by another part, and only ever counts against the command.
   */
  sight: 'clear' | 'obscured' | 'guessed'
  /** How many words are certain, if the rest is settled only when it runs. With 0 it could be any program. */
  certain?: number
  /** The words that the shell replaces with names of files. */
  patterns?: string[]
}

export type ReadScript = (script: string) => Part[]

export const ANY_PROGRAM: Part = { words: [], sight: 'guessed', certain: 0 }
export const NOT_A_COMMAND: Part = { words: [], sight: 'obscured' }

/** Bounds the work on a long command, which has a guess for each of its words. */
const GUESS_LENGTH = 64

/** `rm` for `/bin/rm`, `RM.exe` and zsh's `=rm`. */
export const programName = (word: string): string =>
  (word.split(/[/\\]/).at(-1) ?? '').toLowerCase().replace(/^=|\.(exe|cmd|bat|com|ps1)$/g, '')

/** Any of the words may be the program. This spares us knowing the options of every program that runs another. */
export const guessesAmong = (words: string[]): Part[] =>
  words.map((_, start) => ({
    words: words.slice(start, start + GUESS_LENGTH),
    sight: 'guessed',
    certain: words.length - start > GUESS_LENGTH ? GUESS_LENGTH : undefined,
  }))
