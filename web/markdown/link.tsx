import type { ReactNode } from 'react'

/** Only an address elsewhere is a link. A script, a file or a path on the gateway is shown as text. */
export function ExternalLink({ href = '', children }: { href?: string; children: ReactNode }) {
  if (!/^(https?:\/\/|mailto:)/i.test(href)) return <span>{children}</span>
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  )
}
