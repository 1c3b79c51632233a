import { type ReactNode, useEffect, useRef, useState } from 'react'
import { IconButton } from '../icons.js'
import { useWords } from '../words.js'

const NEAR_END_PX = 40

/** Stays at the end of what it holds, until the reader scrolls up. A new `returnToEndAt` takes them back. */
export function Scroller({ children, returnToEndAt }: { children: ReactNode; returnToEndAt: number }) {
  const words = useWords().chat
  const viewport = useRef<HTMLElement>(null)
  const lastTop = useRef(0)
  const [leftAt, setLeftAt] = useState<number>()
  const sticks = leftAt !== returnToEndAt

  useEffect(() => {
    const element = viewport.current
    if (!element || !sticks) return
    const observer = new ResizeObserver(() => element.scrollTo({ top: element.scrollHeight }))
    for (const box of [element, ...element.children]) observer.observe(box)
    return () => observer.disconnect()
  }, [sticks])

  function onScroll({ currentTarget: { scrollTop, scrollHeight, clientHeight } }: React.UIEvent) {
    if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) setLeftAt(undefined)
    else if (scrollTop < lastTop.current) setLeftAt(returnToEndAt)
    lastTop.current = scrollTop
  }

  return (
    <div className="scroller">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
      <section ref={viewport} onScroll={onScroll} tabIndex={0} aria-label={words.title}>
        <div className="column">{children}</div>
      </section>
      {!sticks && (
        <IconButton className="to-end" icon="down" label={words.latest} onClick={() => setLeftAt(undefined)} />
      )}
    </div>
  )
}
