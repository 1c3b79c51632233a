import type { FileUIPart } from 'ai'
import { useState } from 'react'
import { below, callGateway } from '../gateway/access.js'
import { boot } from '../gateway/boot.js'
import { Icon } from '../icons.js'
import { ExternalLink } from '../markdown/link.js'
import { Problem } from '../problem.js'
import { useWords } from '../words.js'

const DOWNLOAD_START_MS = 60_000

function bytesOf(dataUrl: string): BlobPart {
  const comma = dataUrl.indexOf(',')
  const payload = dataUrl.slice(comma + 1)
  if (!dataUrl.slice(0, comma).endsWith(';base64')) return decodeURIComponent(payload)
  return Uint8Array.from(atob(payload), (character) => character.charCodeAt(0))
}

/** A large file stays with the gateway. An agent can name any address, so no other is given the token. */
const isKept = (url: string): boolean =>
  url.startsWith('/') &&
  new URL(url, location.href).href.startsWith(`${location.origin}${below(boot.chatPath, 'files')}/`)

async function download(url: string, name: string): Promise<void> {
  const bytes = isKept(url) ? await (await callGateway(url)).blob() : bytesOf(url)
  // A blob has our origin. Under its real type, HTML or SVG in it could run as this page.
  const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_START_MS)
}

export function FileView({ file }: { file: FileUIPart }) {
  const words = useWords().chat
  const { url, mediaType } = file
  const filename = String(file.filename ?? file.providerMetadata?.gateway?.filename ?? 'file')
  const [problem, setProblem] = useState<string>()
  const inline = url.startsWith('data:')
  if (!inline && !isKept(url)) return <ExternalLink href={url}>{filename}</ExternalLink>
  return (
    <div className="file">
      {inline && mediaType.startsWith('image/') && <img src={url} alt={filename} />}
      {/* biome-ignore lint/a11y/useMediaCaption: none comes with the file */}
      {inline && mediaType.startsWith('audio/') && <audio src={url} controls />}
      <button
        type="button"
        className="chip"
        aria-label={words.download(filename)}
        onClick={() =>
          download(url, filename).then(
            () => setProblem(undefined),
            (error) => setProblem(error.message),
          )
        }
      >
        <Icon name="file" />
        <span className="clipped">{filename}</span>
      </button>
      <Problem text={problem} />
    </div>
  )
}
