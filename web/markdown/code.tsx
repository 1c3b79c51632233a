import { memo, useRef, useState } from 'react'
import { parse } from 'sugar-high/core'
import { lang, languages } from 'sugar-high/lang'
import { IconButton } from '../icons.js'
import { useWords } from '../words.js'

export interface CodeProps {
  text: string
  language?: string
  label?: string
}

const MAX_HIGHLIGHTED_LENGTH = 30_000
const COPIED_MS = 1500
const COLOURED = new Set(['keyword', 'string', 'class', 'property', 'entity', 'comment'])

function diffClassOf(line: string): string {
  if (/^(@@|--- |\+\+\+ )/.test(line)) return 'line comment'
  return line.startsWith('+') ? 'line added' : line.startsWith('-') ? 'line removed' : 'line'
}

function Highlighted({ text, language = '' }: CodeProps) {
  const id = lang(language)
  if (!id || id === 'plaintext' || text.length > MAX_HIGHLIGHTED_LENGTH) return text
  if (id === 'diff') {
    return text.split('\n').map((line, row) => <span key={row} className={diffClassOf(line)}>{`${line}\n`}</span>)
  }
  return parse(text, languages.find((known) => known.id === id)?.config).lines.map(({ tokens }, row) => (
    <span key={row}>
      {row > 0 && '\n'}
      {tokens.map(({ type, value }, column) =>
        COLOURED.has(type) ? (
          <span key={column} className={type}>
            {value}
          </span>
        ) : (
          value
        ),
      )}
    </span>
  ))
}

export const Code = memo(({ text, language, label = language }: CodeProps) => {
  const words = useWords().chat
  const code = useRef<HTMLElement>(null)
  const [copied, setCopied] = useState(false)

  async function copy() {
    try {
      await navigator.clipboard.writeText(text)
    } catch {
      // There is no clipboard API over plain HTTP, except on localhost.
      if (code.current) getSelection()?.selectAllChildren(code.current)
      if (!document.execCommand('copy')) return
    }
    setCopied(true)
    setTimeout(() => setCopied(false), COPIED_MS)
  }

  return (
    <figure className="code">
      <figcaption>
        <span className="clipped">{label}</span>
        <IconButton icon={copied ? 'check' : 'copy'} label={copied ? words.copied : words.copy} onClick={copy} />
      </figcaption>
      <pre>
        <code ref={code}>
          <Highlighted text={text} language={language} />
        </code>
      </pre>
    </figure>
  )
})
