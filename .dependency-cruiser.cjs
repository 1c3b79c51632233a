/** What each folder of src/ may import, besides itself and base/. Imports point one way. */
const LAYERS = {
  base: [],
  actors: [],
  os: [],
  markup: [],
  control: ['os'],
  chat: ['actors'],
  media: ['chat', 'os'],
  policy: ['chat', 'os'],
  store: ['actors', 'chat'],
  protocols: ['chat', 'media', 'os', 'policy'],
  sessions: [
    'actors',
    'chat',
    'media',
    'os',
    'policy',
    'store',
    'protocols/(agent|hosts|registry|settings|transport)\\.ts',
  ],
  channels: ['actors', 'chat', 'markup', 'media', 'os', 'store', 'config/fields\\.ts'],
  config: [
    'chat',
    'os',
    'policy',
    'channels/(registry|messaging/settings)\\.ts',
    'protocols/(settings|acp/presets)\\.ts',
  ],
  cluster: [
    'actors',
    'chat',
    'media',
    'os',
    'policy',
    'protocols',
    'config/(cluster|config)\\.ts',
    'sessions/contract\\.ts',
  ],
  supervisor: ['(?!cli/).+'],
}

const layerRule = ([layer, allowed]) => ({
  name: `${layer}-imports`,
  severity: 'error',
  from: { path: `^src/${layer}/` },
  to: { path: '^src/', pathNot: `^src/(${['base', layer, ...allowed].join('|')})(/|$)` },
})

module.exports = {
  forbidden: [
    ...Object.entries(LAYERS).map(layerRule),
    { name: 'nothing-imports-the-cli', severity: 'error', from: { path: '^src/(?!cli/)' }, to: { path: '^src/cli/' } },
    {
      name: 'channels-stay-apart',
      severity: 'error',
      from: { path: '^src/channels/([^/]+)/' },
      to: { path: '^src/channels/[^/]+/', pathNot: '^src/channels/($1|web|messaging)/' },
    },
    {
      name: 'nats-is-loaded-on-demand',
      severity: 'error',
      from: { path: '^src/(?!cluster/|supervisor/host\\.ts)' },
      to: { path: '^src/cluster/|@nats-io', dependencyTypesNot: ['type-only', 'dynamic-import'] },
    },
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
    {
      name: 'no-test-packages',
      severity: 'error',
      from: {},
      to: { path: 'node_modules/(tap|fast-check|playwright-core|selfsigned|ai7|esbuild|typescript)/' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
  },
}
