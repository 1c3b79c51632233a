import type { Message } from '../conversation/messages.js'
import { Markdown } from '../markdown/markdown.js'
import { useWords } from '../words.js'
import { FileView } from './file.js'
import { Fold } from './fold.js'
import { Plan } from './plan.js'
import { Tool } from './tool.js'

export function Part({ part, role }: { part: Message['parts'][number]; role: Message['role'] }) {
  const words = useWords().chat
  switch (part.type) {
    case 'text':
      if (role === 'user') return <p className="bubble">{part.text}</p>
      return <Markdown text={part.text} streaming={part.state === 'streaming'} />
    case 'reasoning':
      return (
        <Fold className="thinking" summary={words.thinking}>
          <Markdown text={part.text} streaming={part.state === 'streaming'} />
        </Fold>
      )
    case 'dynamic-tool':
      return <Tool part={part} />
    case 'data-plan':
      return <Plan entries={part.data.entries} />
    case 'data-answered':
      return <p className="chip">{part.data.verdict}</p>
    case 'file':
      return <FileView file={part} />
    default:
      return null
  }
}
