let loaded: Promise<typeof fetch> | undefined

/** `fetch` that honours HTTPS_PROXY, HTTP_PROXY and NO_PROXY, which Node's own does not. The caller sets the deadline. */
export const fetchWithProxy: typeof fetch = async (input, init) => {
  loaded ??= import('undici').then(({ default: undici }) => {
    const dispatcher = new undici.EnvHttpProxyAgent({ headersTimeout: 0, bodyTimeout: 0 })
    return (input, init) => fetch(input, { ...init, dispatcher } as unknown as RequestInit)
  })
  return (await loaded)(input, init)
}
