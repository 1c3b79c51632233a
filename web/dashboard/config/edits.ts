// The form keeps a list of changes, which is all that it sends back.
export type Path = (string | number)[]

/** Without a `value`, it removes what is there. */
export interface Edit {
  path: Path
  value?: unknown
}

const samePath = (one: Path, other: Path): boolean => JSON.stringify(one) === JSON.stringify(other)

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

/** Follows the field back through the edits, as it moved up whenever an earlier entry of its list was removed. */
export function withoutEditsTo(edits: Edit[], field: Path): Edit[] {
  let place = field
  const kept: Edit[] = []
  for (const edit of edits.toReversed()) {
    const depth = edit.path.length - 1
    const [removed, own] = [edit.value === undefined && edit.path[depth], place[depth]]
    const inList = typeof removed === 'number' && samePath(edit.path.slice(0, depth), place.slice(0, depth))
    if (inList && typeof own === 'number' && removed <= own) place = place.with(depth, own + 1)
    if (!samePath(edit.path, place)) kept.unshift(edit)
  }
  return kept
}
