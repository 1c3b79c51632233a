import type { FileUIPart } from 'ai'
import { Icon } from '../icons.js'
import { ExternalLink } from '../markdown/link.js'
import { useWords } from '../words.js'

const DOWNLOAD_START_MS = 60_000

function bytesOf(dataUrl: string): BlobPart {
  const comma = dataUrl.indexOf(',')
  const payload = dataUrl.slice(comma + 1)
  if (!dataUrl.slice(0, comma).endsWith(';base64')) return decodeURIComponent(payload)
  return Uint8Array.from(atob(payload), (character) => character.charCodeAt(0))
}

function download(dataUrl: string, name: string): void {
  // A blob has our origin. Under its real type, HTML or SVG in it could run as this page.
  const href = URL.createObjectURL(new Blob([bytesOf(dataUrl)], { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_START_MS)
}

export function FileView({ file }: { file: FileUIPart }) {
  const words = useWords().chat
  const { url, mediaType } = file
  const filename = String(file.filename ?? file.providerMetadata?.gateway?.filename ?? 'file')
  if (!url.startsWith('data:')) return <ExternalLink href={url}>{filename}</ExternalLink>
  return (
    <div className="file">
      {mediaType.startsWith('image/') && <img src={url} alt={filename} />}
      {/* biome-ignore lint/a11y/useMediaCaption: none comes with the file */}
      {mediaType.startsWith('audio/') && <audio src={url} controls />}
      <button
        type="button"
        className="chip"
        aria-label={words.download(filename)}
        onClick={() => download(url, filename)}
      >
        <Icon name="file" />
        <span className="clipped">{filename}</span>
      </button>
    </div>
  )
}
