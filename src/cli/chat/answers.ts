import type { Question } from '../../chat/turn-events.js'

/** The id of the option that a line picks by its number. */
export const optionPicked = (question: Question | undefined, line: string): string | undefined =>
  /^\d+$/.test(line) ? question?.options[Number(line) - 1]?.id : undefined
