import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { Home } from '../support/home.js'
import { ASK, allow, diskIn, judge } from './judge.js'

const home = new Home(t)
home.write('workspace/src/a.ts', '')
home.write('.state/token', '')
mkdirSync(join(home.path, 'notes'))
for (const [link, target] of [
  ['workspace/src/out', 'notes'],
  ['workspace/state', '.state'],
  ['alias', 'notes'],
]) {
  symlinkSync(join(home.path, target), join(home.path, link))
}

const on = (policy, call, request) => judge(policy, call, { disk: diskIn(home), ...request })
const edit = (...paths) => ({ kind: 'edit', paths })
const read = (...paths) => ({ kind: 'read', paths })

t.test('a rule allows a path only where it really leads, and each path must pass', async (t) => {
  const policy = { rules: [{ action: 'allow', path: 'src/**' }] }
  for (const path of ['src/a.ts', 'src/.new/b', join(home.workspace, 'src/a.ts')])
    t.equal(on(policy, edit(path)), 'allow', path)
  for (const path of ['b', 'src/out/b', 'src/../b', 'src/out/../b', `${home.workspace}/src/a.ts/../../b`])
    t.equal(on(policy, edit(path)), ASK, path)
  t.equal(on(policy, edit('src/a.ts', 'b')), ASK)
  t.equal(on(policy, { kind: 'execute', input: { command: 'rm src/a.ts' }, paths: ['src/a.ts'] }), ASK)
})

t.test('a glob may start with ~, and lead through a link', async (t) => {
  const policy = { rules: [{ action: 'allow', path: '~/alias/*.md' }] }
  t.same(
    ['~/notes/a.md', 'src/out/a.md', '~/notes/deep/a.md'].map((path) => on(policy, edit(path))),
    ['allow', 'allow', ASK],
  )
})

t.test('a denied path is denied to reads and to commands', async (t) => {
  const policy = { default: 'allow', rules: ['**/.env', '~/notes/**'].map((path) => ({ action: 'deny', path })) }
  for (const call of [read('.env'), read('~/other/.env'), read('src/out/a'), 'cat src/.env', 'ls ~/notes'])
    t.equal(on(policy, call), 'deny')
  t.equal(on(policy, 'cat src/a.ts'), 'allow')
})

t.test('a denied path is found from the folder that a command enters, however that is written', async (t) => {
  const policy = { default: 'allow', rules: ['my app/.env', 'src/.env'].map((path) => ({ action: 'deny', path })) }
  for (const entering of [
    'cd "my app"',
    "cd 'my app'",
    'cd my\\ app',
    'cd ~/"workspace/my app"',
    'cd "$HOME"/workspace/src',
    'cd -- src',
    'echo "now cd there" && cd src && echo "done"',
    "bash -c 'cd web'; cd src; echo 'done'",
    '(cd web && ls); cd src',
    'cd web; cd -; cd src',
  ])
    t.equal(on(policy, `${entering} && cat .env`), 'deny', entering)
  t.equal(on(policy, 'cd web && cat .env'), 'allow')
})

t.test("reading in the agent's directory comes after the rules and before the default", async (t) => {
  const policy = { default: 'deny', rules: [{ action: ASK, path: 'src/**' }] }
  t.same(
    ['b', 'src/a.ts', '~/b'].map((path) => on(policy, read(path))),
    ['allow', ASK, 'deny'],
  )
})

t.test("a command that names the gateway's files is denied, with no rule and no parser", async (t) => {
  const unparsed = (call) => on({ default: 'allow' }, call, { readScript: undefined })
  for (const call of [
    'cat ~/.state/token',
    'cat "$HOME"/.state/*',
    'cat<state/token',
    'cat my\\ config.json',
    ['bash', '-lc', 'cat "my config.json"'],
    'dd if=../.state/token',
    'cd .. && cat .state/token',
    { kind: 'execute', input: { command: 'cat .state/token', workdir: home.path } },
    read('~/.state/token'),
  ]) {
    t.equal(unparsed(call), 'deny', JSON.stringify(call))
  }
  t.equal(unparsed('cat ~/.state/own/photo.jpg src/a.ts'), 'allow')
})

t.test('a pattern that stands for a denied or closed file is asked about', async (t) => {
  home.write('workspace/my config.json', '')
  home.write('workspace/src/.env', '')
  const rules = [{ action: 'deny', path: '**/.env' }, allow('cat *'), allow('cd *')]
  for (const policy of [{ rules }, { rules, default: 'allow' }]) {
    for (const command of ['cat *.json', 'cat ~/.sta?e/tok*', 'cat s[r]c/.e*', 'cd src && cat .en?', 'cat st*/token'])
      t.equal(on(policy, command), ASK, command)
    for (const command of ['cat src/*', 'cat "*.json"', 'cat *.md']) t.equal(on(policy, command), 'allow', command)
  }
})

t.test('a denied path is found at the end of a long here-document', async (t) => {
  const policy = { default: 'allow', rules: [{ action: 'deny', path: '**/.env' }] }
  const script = `cat > out <<'E'\n${Array.from({ length: 10_000 }, (_, n) => `word${n}`).join(' ')}\nE\n`
  t.same([on(policy, script), on(policy, `${script}cat .env`)], ['allow', 'deny'])
})
