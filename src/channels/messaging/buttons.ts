import { isQuestionId, type Question } from '../../chat/turn-events.js'

const COMMANDS = new Map([
  ['once', '/approve'],
  ['always', '/approve always'],
  ['deny', '/deny'],
])

/** Each names its question, so that an old one decides nothing. */
export const buttonsOf = ({ id, options }: Question): { label: string; value: string }[] =>
  options.map((option) => ({ label: option.label, value: `${id} ${option.id}` }))

/** What a press would have been, typed. A value comes from outside, so it can mean nothing else. */
export function commandBehind(value: string): string | undefined {
  const [questionId = '', optionId = ''] = value.split(' ')
  const command = COMMANDS.get(optionId)
  return command && isQuestionId(questionId) ? `${command} ${questionId}` : undefined
}
