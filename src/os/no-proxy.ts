const LOOPBACK = '127.0.0.1'

/** The chat's tools are served on loopback, and their calls and token must not go to a proxy. */
export function withLoopbackUnproxied(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const hasProxy = Object.entries(env).some(([name, value]) => value && /^(https?|all)_proxy$/i.test(name))
  // Programs differ in which spelling they read first.
  const exempt = [env.no_proxy, env.NO_PROXY].flatMap((list) => list?.match(/[^\s,]+/g) ?? [])
  if (!hasProxy || exempt.includes('*')) return env
  const list = [...new Set([...exempt, LOOPBACK])].join(',')
  return { ...env, no_proxy: list, NO_PROXY: list }
}
