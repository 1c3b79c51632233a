export interface StoredContext {
  /** The position of the first entry that the model is still shown. */
  contextFrom: number
  contextTokens: number
}

/** What the built-in agent needs of the store. Each call is one transaction, carried out in the order made. */
export interface SessionArchive {
  list(scope: string): Promise<{ id: string; title: string | null; updatedAt: number }[]>
  context(scope: string, id: string): Promise<StoredContext | undefined>
  entries(id: string, from: number): Promise<string[]>
  /** `entries` take the place of all from the position `from` on. */
  write(
    scope: string,
    id: string,
    change: StoredContext & { title?: string; from: number; entries: string[] },
  ): Promise<void>
}
