import type { Question } from '../../src/chat/turn-events.js'
import type { Choice } from '../conversation/messages.js'
import { Code } from '../markdown/code.js'
import { useWords } from '../words.js'

const CHOICES = ['once', 'always', 'deny'] as const

/** It never takes the focus: a key meant for the message box must not allow anything. */
export function Approval({ question, onAnswer }: { question: Question; onAnswer(choice: Choice): void }) {
  const words = useWords().approval
  return (
    <section className="approval" aria-label={words.title}>
      <p role="alert">{question.text}</p>
      {question.detail && <Code {...question.detail} />}
      <div className="choices">
        {CHOICES.filter((choice) => question.options.some(({ id }) => id === choice)).map((choice) => (
          <button
            key={choice}
            type="button"
            className={choice === 'once' ? 'button primary' : 'button'}
            title={question.options.find(({ id }) => id === choice)?.label}
            // The next request takes this one's place, where the rest of a double click would land.
            onClick={({ detail: clicks }) => clicks < 2 && onAnswer(choice)}
          >
            {words[choice]}
          </button>
        ))}
      </div>
    </section>
  )
}
