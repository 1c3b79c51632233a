import { type FileUIPart, generateId } from 'ai'
import { useEffect, useEffectEvent, useState } from 'react'
import { useWords } from '../words.js'

/** The gateway takes 100 files and 64 MiB, and base64 adds a third. */
const LIMIT = { files: 100, megabytes: 45 }

interface Attachment {
  id: string
  size: number
  /** Absent while the file is being read. */
  part?: FileUIPart
  name: string
}

const dataUrlOf = (file: File): Promise<string> =>
  new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result))
    reader.onerror = reject
    reader.readAsDataURL(file)
  })

/** The files of the message being written. They may be dropped anywhere on the page. */
export function useAttachments() {
  const words = useWords().composer
  const [list, setList] = useState<Attachment[]>([])
  const [problem, setProblem] = useState<string>()
  const remove = (id: string) => setList((all) => all.filter((one) => one.id !== id))

  async function read(file: File) {
    const { name, size, type } = file
    const id = generateId()
    setList((all) => [...all, { id, name, size }])
    try {
      const mediaType = type || 'application/octet-stream'
      const part: FileUIPart = { type: 'file', filename: name, mediaType, url: await dataUrlOf(file) }
      setList((all) => all.map((one) => (one.id === id ? { ...one, part } : one)))
    } catch {
      remove(id)
      setProblem(words.unreadable)
    }
  }

  function add(files: Iterable<File>) {
    const all = [...list, ...files]
    const fits = all.length <= LIMIT.files && all.reduce((sum, { size }) => sum + size, 0) <= LIMIT.megabytes * 1e6
    setProblem(fits ? undefined : words.tooMuch(LIMIT.files, LIMIT.megabytes))
    if (fits) for (const file of files) void read(file)
  }

  function clear() {
    setList([])
    setProblem(undefined)
  }

  const onDrag = useEffectEvent((event: DragEvent) => {
    if (!event.dataTransfer?.types.includes('Files')) return
    event.preventDefault()
    if (event.type === 'drop') add(event.dataTransfer.files)
  })

  useEffect(() => {
    const listening = new AbortController()
    for (const type of ['dragover', 'drop'] as const) addEventListener(type, (event) => onDrag(event), listening)
    return () => listening.abort()
  }, [])

  return { list, problem, add, remove, clear }
}
