import type { DynamicToolUIPart } from 'ai'
import { useMemo } from 'react'
import { Code } from '../markdown/code.js'
import { useWords, type Words } from '../words.js'
import { Fold } from './fold.js'
import { detailsOf } from './tool-details.js'

function stateOf({ state, approval }: DynamicToolUIPart): keyof Words['tool'] {
  if (state === 'output-denied' || approval?.approved === false) return 'denied'
  if (state === 'output-available') return 'done'
  if (state === 'output-error') return 'failed'
  return state === 'approval-requested' ? 'asking' : 'running'
}

export function Tool({ part }: { part: DynamicToolUIPart }) {
  const words = useWords().tool
  const state = stateOf(part)
  const summary = (
    <>
      <span className="clipped">{part.title ?? part.toolName}</span>
      <span className={`badge ${state}`}>{words[state]}</span>
    </>
  )
  return (
    <Fold className="tool" summary={summary}>
      <Details input={part.input} result={part.errorText ?? part.output} />
    </Fold>
  )
}

function Details({ input, result }: { input: unknown; result: unknown }) {
  const details = useMemo(() => detailsOf(input, result), [input, result])
  return details.map((detail, index) => <Code key={index} {...detail} />)
}
