// The form keeps a list of changes, which is all that it sends back.
export type Path = (string | number)[]

/** Without a `value`, it removes what is there. */
export interface Edit {
  path: Path
  value?: unknown
}

export const samePath = (one: Path, other: Path): boolean => JSON.stringify(one) === JSON.stringify(other)

export const valueAt = (root: unknown, path: Path): unknown => path.reduce((value, key) => Object(value)[key], root)

export function edited(root: unknown, { path: [key, ...rest], value }: Edit): unknown {
  if (key === undefined) return value
  const child = edited(Object(root)[key], { path: rest, value })
  if (typeof key === 'number')
    return ((root ?? []) as unknown[]).toSpliced(key, 1, ...(child === undefined ? [] : [child]))
  const entries = Object.entries({ ...Object(root), [key]: child })
  return Object.fromEntries(entries.filter(([, kept]) => kept !== undefined))
}

/** Typing on in one field is one change. */
export function withEdit(edits: Edit[], edit: Edit): Edit[] {
  const last = edits.at(-1)
  const replaces = last?.value !== undefined && edit.value !== undefined && samePath(last.path, edit.path)
  return [...(replaces ? edits.slice(0, -1) : edits), edit]
}
