import { useState } from 'react'
import { phrases } from '../../src/chat/phrases/index.js'
import { useLanguage } from '../words.js'

export interface AgentCommand {
  name: string
  description: string
}

/** The commands that a text could become, and the keys that pick one. */
export function useCompletion(text: string, onPick: (text: string) => void, agentCommands: AgentCommand[] = []) {
  const { summaries } = phrases[useLanguage()].commands
  const [cursor, setCursor] = useState({ text, index: 0, dismissed: false })
  const { index, dismissed } = cursor.text === text ? cursor : { index: 0, dismissed: false }

  const typed = /^[/／](\S*)$/.exec(text)?.[1]?.toLowerCase()
  // A second slash sends the agent a command whose name the gateway has too.
  const agents = agentCommands.map(
    ({ name, description }) => [Object.hasOwn(summaries, name) ? `/${name}` : name, description] as const,
  )
  const matches = (typed === undefined || dismissed ? [] : [...Object.entries(summaries), ...agents])
    .filter(([name]) => [name, name.replace(/^\//, '')].some((form) => form.toLowerCase().startsWith(typed ?? '')))
    .map(([name, summary]) => ({ name, summary: String(summary) }))
  const selected = matches[index]?.name
  const pick = (name: string) => onPick(`/${name} `)

  /** Says whether the key was used up. */
  function handleKey({ key, shiftKey }: React.KeyboardEvent): boolean {
    if (!selected || shiftKey) return false
    const step = { ArrowDown: 1, ArrowUp: matches.length - 1 }[key]
    if (step !== undefined) setCursor({ text, index: (index + step) % matches.length, dismissed })
    else if (key === 'Escape') setCursor({ text, index, dismissed: true })
    else if (key === 'Tab' || (key === 'Enter' && selected !== typed)) pick(selected)
    else return false
    return true
  }

  return { matches, selected, pick, handleKey }
}
