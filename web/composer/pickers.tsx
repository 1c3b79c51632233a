import { useEffect, useState } from 'react'
import type { ChatDetails, Choice } from '../../src/chat/reports.js'
import { fetchDetails } from '../gateway/api.js'
import { useWords } from '../words.js'

const COMMANDS = { model: '/model', mode: '/mode', thought_level: '/think' } as const

/** Fetched again at each new `phase` of the chat's work, as that is when they change. */
export function useDetails(chatId: string, phase: string): ChatDetails | undefined {
  const [details, setDetails] = useState<ChatDetails>()
  useEffect(() => {
    let current = true
    // The chat tells of an outage.
    fetchDetails(chatId).then(
      (fetched) => current && setDetails(fetched),
      () => {},
    )
    return () => {
      current = false
    }
  }, [chatId, phase])
  return details
}

/** A choice is sent as its chat command, so that it keeps its place in the queue and its outcome is on record. */
export function Pickers({ details, onCommand }: { details: ChatDetails; onCommand(text: string): void }) {
  const words = useWords().pickers
  const { agent, agents, session } = details
  return (
    <div className="pickers">
      <Picker label={words.agent} value={agent} choices={agents} onPick={(id) => onCommand(`/agent ${id}`)} />
      {Object.entries(COMMANDS).map(([category, command]) => {
        const option = session?.options.find((offered) => offered.category === category)
        const label = words[category as keyof typeof COMMANDS]
        return (
          option && <Picker key={category} {...option} label={label} onPick={(id) => onCommand(`${command} ${id}`)} />
        )
      })}
      {!session && (
        <button type="button" className="quiet" onClick={() => onCommand(COMMANDS.model)}>
          {words.load}
        </button>
      )}
    </div>
  )
}

interface PickerProps {
  label: string
  value: string
  choices: Choice[]
  onPick(value: string): void
}

/** On a closed list these keys would choose at once: one arrow could pick a mode that never asks. */
function openInsteadOfChoosing(event: React.KeyboardEvent<HTMLSelectElement>): void {
  const { key, ctrlKey, metaKey, altKey, currentTarget: list } = event
  if (ctrlKey || metaKey || altKey || !list.showPicker || !/^(Arrow|Page|Home|End|\S$)/.test(key)) return
  event.preventDefault()
  list.showPicker()
}

function Picker({ label, value, choices, onPick }: PickerProps) {
  const listed = choices.some((choice) => choice.value === value) ? choices : [{ value, name: value }, ...choices]
  return (
    <label>
      {label}{' '}
      <select
        aria-label={label}
        value={value}
        onKeyDown={openInsteadOfChoosing}
        onChange={(event) => onPick(event.target.value)}
      >
        {listed.map((choice) => (
          <option key={choice.value} value={choice.value}>
            {choice.name}
          </option>
        ))}
      </select>
    </label>
  )
}
