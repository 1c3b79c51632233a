import type { PlanEntry } from '../../src/chat/turn-events.js'
import { Icon } from '../icons.js'
import { useWords } from '../words.js'

export function Plan({ entries }: { entries: PlanEntry[] }) {
  const words = useWords().chat
  const done = entries.filter(({ status }) => status === 'completed').length
  return (
    <section className="plan">
      <h3>
        {words.plan} <span>{`${done}/${entries.length}`}</span>
      </h3>
      <ol>
        {entries.map(({ content, status }, index) => (
          <li key={index} data-status={status} aria-current={status === 'in_progress' && 'step'}>
            <span className="mark">{status === 'completed' && <Icon name="check" />}</span>
            {content}
          </li>
        ))}
      </ol>
    </section>
  )
}
