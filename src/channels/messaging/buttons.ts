import { excerpt } from '../../base/text.js'
import { isQuestionId, type Question } from '../../chat/turn-events.js'

const MAX_LABEL_LENGTH = 40

/** Each names its question, so that an old one decides nothing. */
export const buttonsOf = ({ id, options }: Question): { label: string; value: string }[] =>
  options.map((option) => ({ label: excerpt(option.label, MAX_LABEL_LENGTH), value: `${id} ${option.id}` }))

/** What a press would have been, typed. A value comes from outside, so it can mean nothing else. */
export function commandBehind(value: string): string | undefined {
  const [questionId = '', optionId = ''] = value.split(' ')
  return isQuestionId(questionId) && /^\w{1,10}$/.test(optionId) ? `/approve ${questionId} ${optionId}` : undefined
}
