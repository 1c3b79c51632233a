// esbuild plugins that keep out of the bundles what every thread would load and none would use.

/** What fastify and its WebSocket plugin require for features that we leave off: schemas, logs, TLS, proxies, `inject`. */
const UNUSED_BY_FASTIFY = [
  '@fastify/ajv-compiler',
  '@fastify/fast-json-stringify-compiler',
  'pino',
  'node:https',
  'node:http2',
  '@fastify/proxy-addr',
  'light-my-request',
  'duplexify',
]

export const leanFastify = {
  name: 'lean-fastify',
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^(${UNUSED_BY_FASTIFY.join('|')})$`) }, ({ path, importer }) =>
      /node_modules.(fastify|@fastify.websocket)\b/.test(importer) ? { path, namespace: 'unused' } : undefined,
    )
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: '' }))
  },
}

/**
 * `require` reads only the exports that are used. An import of `http` reads all, and its `WebSocket` loads undici; one
 * of Lark's SDK first searches its 6 MB for their names.
 */
export const byRequire = {
  name: 'by-require',
  setup(bundler) {
    bundler.onResolve({ filter: /^((node:)?http|@larksuiteoapi\/node-sdk)$/ }, ({ kind, path }) =>
      kind === 'import-statement' ? { path, namespace: 'required' } : undefined,
    )
    bundler.onLoad({ filter: /./, namespace: 'required' }, ({ path }) => ({
      contents: `module.exports = require('${path}')`,
    }))
  },
}

/** The AI SDK imports all of zod, and with it error messages in dozens of languages: half of zod. */
export const withoutZodLocales = {
  name: 'without-zod-locales',
  setup: (bundler) => bundler.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: 'export {}' })),
}
