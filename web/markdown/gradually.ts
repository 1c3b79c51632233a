import { useEffect, useState } from 'react'
import { type Block, SLICE } from './blocks.js'

let lastFrame: Promise<unknown> = Promise.resolve()

/** A frame that no other text on the page has. */
function ownFrame(): Promise<unknown> {
  lastFrame = lastFrame.then(() => new Promise(requestAnimationFrame))
  return lastFrame
}

/** The blocks to draw now: a slice more with each frame, so that keys and clicks are heard in between. */
export function useGradually(blocks: Block[]): Block[] {
  const [drawn, setDrawn] = useState(0)
  let room = SLICE
  const beyond = blocks.findIndex(({ text }, index) => {
    if (index >= drawn) room -= text.length
    return index > drawn && room < 0
  })

  useEffect(() => {
    if (beyond > 0) void ownFrame().then(() => setDrawn(beyond))
    // Or a stream that outgrows its slice would take its last block off the page for a frame.
    else setDrawn(blocks.length - 1)
  }, [beyond, blocks.length])

  return beyond > 0 ? blocks.slice(0, beyond) : blocks
}
