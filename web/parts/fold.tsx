import { type ReactNode, useState } from 'react'
import { Icon } from '../icons.js'

/** What it holds is not drawn until it is opened. */
export function Fold({ className, summary, children }: { className: string; summary: ReactNode; children: ReactNode }) {
  const [open, setOpen] = useState(false)
  return (
    <details className={`fold ${className}`} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <Icon name="chevron" />
        {summary}
      </summary>
      {open && <div className="fold-body">{children}</div>}
    </details>
  )
}
