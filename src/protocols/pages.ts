/** A peer whose cursor never ends must not keep us asking. */
const MAX_PAGES = 100

/** Follows a list's cursor, which ACP and MCP have alike. */
export async function allPages<Page extends { nextCursor?: string | null }>(
  pageAt: (cursor: string | undefined) => Promise<Page>,
): Promise<Page[]> {
  const pages: Page[] = []
  do pages.push(await pageAt(pages.at(-1)?.nextCursor ?? undefined))
  while (pages.at(-1)?.nextCursor && pages.length < MAX_PAGES)
  return pages
}
