import { useState } from 'react'
import { phrases } from '../../src/chat/phrases/index.js'
import { useLanguage } from '../words.js'

/** The commands that a text could become, and the keys that pick one. */
export function useCompletion(text: string, onPick: (text: string) => void) {
  const { summaries } = phrases[useLanguage()].commands
  const [cursor, setCursor] = useState({ text, index: 0, dismissed: false })
  const { index, dismissed } = cursor.text === text ? cursor : { index: 0, dismissed: false }

  const typed = /^[/／]([\w-]*)$/.exec(text)?.[1]?.toLowerCase()
  const matches = Object.entries(typed === undefined || dismissed ? {} : summaries)
    .filter(([name]) => name.startsWith(typed ?? ''))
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
