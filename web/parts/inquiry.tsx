import type { Question } from '../../src/chat/turn-events.js'
import { useWords } from '../words.js'

/** A question of the agent's that is no approval. */
export function Inquiry({ question, onAnswer }: { question: Question; onAnswer(optionId: string): void }) {
  const words = useWords().inquiry
  const { text, options } = question
  return (
    <section className="approval inquiry" aria-label={words.title}>
      <p role="alert">{text}</p>
      {options.length > 0 && (
        <div className="choices">
          {options.map(({ id, label }) => (
            <button key={id} type="button" className="button" onClick={() => onAnswer(id)}>
              {label}
            </button>
          ))}
        </div>
      )}
      <small>{options.length > 0 ? words.hint : words.onlyWords}</small>
    </section>
  )
}
