import { memo, useMemo } from 'react'
import ReactMarkdown, { type Components, type Options } from 'react-markdown'
import remarkCjkFriendly from 'remark-cjk-friendly/parseOnly'
import remarkGfm from 'remark-gfm'
import remend from 'remend'
import { Fallback } from '../fallback.js'
import { useWords } from '../words.js'
import { remarkAsWritten } from './as-written.js'
import { blocksOf, SLICE } from './blocks.js'
import { Code } from './code.js'
import { useGradually } from './gradually.js'
import { ExternalLink } from './link.js'

/** What has no line to be cut at, and is still this long, would hold up the page. */
const MAX_PARSED = 2 * SLICE

const pluginsFor = (source: string, isWhole: boolean): Options['remarkPlugins'] => [
  [remarkGfm, { singleTilde: false }],
  remarkCjkFriendly,
  [remarkAsWritten, { source, isWhole }],
]

/** Loading a remote image would tell its host whatever the agent put in the address. */
function ImageLink({ src, alt }: { src?: string; alt?: string }) {
  const { image } = useWords().chat
  return <ExternalLink href={src}>{alt ? `${image}: ${alt}` : image}</ExternalLink>
}

const COMPONENTS: Components = {
  a: ({ href, children }) => <ExternalLink href={href}>{children}</ExternalLink>,
  img: ImageLink,
  pre({ node }) {
    const code = node?.children[0]
    if (code?.type !== 'element') return null
    const text = code.children.map((child) => (child.type === 'text' ? child.value : '')).join('')
    const language = /language-([^,]+)/.exec(String(code.properties.className))?.[1]
    return <Code text={text.replace(/\n$/, '')} language={language} />
  },
  table: ({ children }) => (
    <div className="table">
      <table>{children}</table>
    </div>
  ),
}

const Parsed = memo(({ text, isWhole }: { text: string; isWhole: boolean }) => (
  <Fallback instead={<p>{text}</p>}>
    <ReactMarkdown remarkPlugins={pluginsFor(text, isWhole)} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  </Fallback>
))

export const Markdown = memo(({ text, streaming }: { text: string; streaming: boolean }) => {
  // A finished text is parsed whole if it can be, as a footnote may be defined in another block.
  const isWhole = !streaming && text.length <= SLICE
  const blocks = useMemo(() => (isWhole ? [{ text, prose: text.length }] : blocksOf(text)), [text, isWhole])
  const shown = useGradually(blocks)
  const growing = streaming && blocks.at(-1)
  return (
    <div className="markdown" aria-busy={shown.length < blocks.length}>
      {shown.map((block, index) =>
        block.prose > MAX_PARSED ? (
          <p key={index}>{block.text}</p>
        ) : (
          <Parsed key={index} text={block === growing ? remend(block.text) : block.text} isWhole={isWhole} />
        ),
      )}
    </div>
  )
})
