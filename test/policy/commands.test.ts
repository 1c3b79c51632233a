import t from 'tap'
import { scriptReaderFor } from '../../src/policy/policy.js'
import { ASK, allow, deny, judge, policyOf, shell } from './judge.js'

function expect(t, policy, action, commands) {
  for (const command of commands) t.equal(judge(policy, command), action, `${action}: ${JSON.stringify(command)}`)
}

t.test('a rule for ls allows ls, and nothing that comes with it', async (t) => {
  const policy = { rules: [allow('ls*'), allow('git status *')] }
  expect(t, policy, 'allow', [
    'ls',
    'ls -l /a/b *.ts',
    'ls "a; rm x"',
    'git status && (ls | ls)',
    'ls # rm',
    ['ls', '$(a)'],
  ])
  expect(t, policy, ASK, [
    'ls && rm x',
    'ls $(rm x)',
    'ls > x',
    'ls $(ls)',
    '{ ls; } > x',
    'ls <(ls)',
    'ls $X',
    'ls "x',
    '',
  ])
  expect(t, policy, ASK, [
    'A=1 ls',
    'PATH=.; ls',
    'for PATH in .; do ls; done',
    'ls() { ls; }',
    'ls/evil',
    './ls',
    'ls*',
  ])
  expect(t, policy, ASK, ['"git status"', 'git statusx', 'ls *(e:x:)', 'ls\rx', { kind: 'execute', title: 'ls' }])
})

t.test('no rule allows what cannot be seen through', async (t) => {
  const hidden = [
    'sh -c ls',
    'xargs ls',
    'sudo ls',
    'env ls',
    'find . -exec ls {} +',
    'find *',
    'eval ls',
    '$X',
    'ls >x',
  ]
  for (const rule of [allow('*'), { action: 'allow', kind: 'execute' }, { action: 'allow', sender: '42' }]) {
    expect(t, { rules: [rule] }, ASK, [...hidden, 'printf -v PATH .', 'bin/../../x'])
    expect(t, { rules: [rule] }, 'allow', ['find . -name "*.ts"', './build.sh', '[ -f x ]'])
  }
})

t.test("Codex's wrapper stands for its script, if it is the system's shell", async (t) => {
  const policy = { rules: [allow('ls *'), deny('rm')] }
  expect(t, policy, 'allow', [
    ['bash', '-lc', 'ls -l'],
    ['/bin/zsh', '-c', 'ls'],
  ])
  expect(t, policy, ASK, [
    ['./bash', '-lc', 'ls'],
    ['bash', '-lc', 'ls > x'],
    ['bash', '-lc', 'ls', 'x'],
  ])
  expect(t, policy, 'deny', [['bash', '-lc', 'ls; rm x']])
})

t.test('under a default of allow, what is denied is found, and what could be is asked about', async (t) => {
  const policy = { default: 'allow', rules: [deny('rm *'), deny('git push*')] }
  expect(t, policy, 'deny', [
    'rm',
    'RM x',
    'ls ) rm x',
    'env -S"rm x"',
    'sh <<E\nrm x\nE',
    'PAGER=rm git log',
    'sudo git  push',
  ])
  expect(t, policy, 'deny', ["test -v 'a[$(rm x)]'", "trap 'rm x' EXIT", { kind: 'execute', title: 'rm x [in /a]' }])
  expect(t, policy, ASK, [
    '$X x',
    'r{m,} x',
    '/bin/r? x',
    'git $X',
    'cat x | sh',
    'xargs git',
    'sudo $X',
    'cat x | sudo -u a -s',
    'ls "',
    { kind: 'execute' },
  ])
  expect(t, policy, 'allow', ['echo rm', 'rmdir x', 'git log $X', 'ls > x', 'sudo ls', 'bash -c "ls -l"'])
  expect(t, { default: 'allow' }, 'allow', ['$X', 'cat x | sh'])
})

t.test('the order is denials, the confirm list, the first match, the default', async (t) => {
  const rules = [allow('git log *'), { action: ASK, command: 'git *' }, allow('*'), deny('rm -rf *')]
  const policy = { default: 'deny', rules, shellConfirmList: ['rm'] }
  expect(t, policy, 'deny', ['rm -rf x', 'ls > x', 'rm x; ls > x'])
  expect(t, policy, ASK, ['rm x', 'git push', 'git log; git push'])
  expect(t, policy, 'allow', ['git log *.ts', 'ls'])
  t.same(
    ['git push', 'rm x', 'git push; rm x', 'rm -rf x'].map((command) => judge(policy, command, { standing: true })),
    ['allow', ASK, ASK, 'deny'],
    '"always" settles neither the list nor a denial',
  )
})

t.test('rules name kinds, tools and senders', async (t) => {
  const call = { name: 'mcp_search', kind: 'fetch' }
  const allows = (rule, on = call, request = {}) =>
    judge({ rules: [{ action: 'allow', ...rule }] }, on, request) === 'allow'
  for (const rule of [{ kind: 'fetch' }, { tool: 'mcp_*' }, { sender: 'tg:42' }, { sender: '42' }, { sender: 'tg:*' }])
    t.ok(allows(rule))
  for (const rule of [{ kind: 'read' }, { sender: '4' }, { sender: 'lark:42' }, { command: '*' }, { path: '**' }])
    t.notOk(allows(rule))
  t.notOk(allows({ tool: 'mcp_*' }, { title: 'mcp_search' }), 'a title proves nothing')
  t.notOk(allows({ command: 'ls' }, { ...shell('ls'), kind: 'other' }))
  t.notOk(allows({ sender: '*' }, call, { sender: undefined }))
})

t.test('the parser is loaded only for a policy that needs it, and never for a Windows shell', async (t) => {
  const policy = policyOf({ rules: [allow('dir *'), deny('del')] })
  t.notOk(await scriptReaderFor(policyOf({ rules: [{ action: 'deny', kind: 'edit' }] }), 'linux'))
  t.ok(await scriptReaderFor(policy, 'linux'))
  const readScript = await scriptReaderFor(policy, 'win32')
  t.same(
    ['dir', 'dir & d^el x', 'C:\\bin\\DEL.exe x'].map((command) => judge(policy, command, { readScript })),
    [ASK, 'deny', 'deny'],
  )
})

t.test('a huge or deeply nested command is still decided', async (t) => {
  const policy = { default: 'allow', rules: [deny('rm')] }
  t.equal(judge(policy, `${'sudo $('.repeat(60)}rm x${')'.repeat(60)}`), 'deny')
  for (const start of ['sudo '.repeat(5000), '$('.repeat(5000), 'sudo find '.repeat(2000)])
    t.equal(judge(policy, `${start}rm x`), 'deny')
})
