import fc from 'fast-check'
import t from 'tap'
import { ASK, allow, deny, judge } from './judge.js'

const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`

/** Each still runs the command that it is given. */
const SURROUNDINGS = [
  ...[';', '&&', '||', '|', '&', '\n'].flatMap((joint) => [(c) => `ls ${joint} ${c}`, (c) => `{ ${c}\n} ${joint} ls`]),
  (c) => `( ${c}\n)`,
  (c) => `ls $( ${c}\n)`,
  (c) => `ls "a$( ${c}\n)"`,
  (c) => `ls \${x:-$( ${c}\n)}`,
  (c) => `ls $(( $( ${c}\n) ))`,
  (c) => `ls \`${c.replace(/[\\`]/g, '\\$&')}\``,
  (c) => `ls <( ${c}\n)`,
  (c) => `ls > "$( ${c}\n)"`,
  (c) => `A=$( ${c}\n) ls`,
  (c) => `[[ -n $( ${c}\n) ]]`,
  (c) => `cat <<E${c.length}\n$( ${c}\n)\nE${c.length}`,
  (c) => `if ls; then ${c}\nfi`,
  (c) => `for a in b; do ${c}\ndone`,
  (c) => `case a in a) ${c}\n;; esac`,
  (c) => `f() { ${c}\n}; f`,
  ...['sh -c', 'sudo bash -lc', 'eval', 'xargs sh -c', 'bash <<<'].map((runner) => (c) => `${runner} ${quoted(c)}`),
]
const PREFIXES = [
  '',
  'sudo -u a ',
  'env A=1 ',
  'A=1 ',
  'xargs -n1 ',
  'timeout 5 nice ',
  'time ',
  '! ',
  '>x ',
  'find . -exec ',
]
const SPELLINGS = ['rm', '/bin/rm', '\\rm', '"rm"', "r''m", 'r\\m', "$'rm'", 'r\\\nm']
const DISGUISES = ['$X', '$(echo r)m', 'r{m,}', '/bin/r[m]', '"$@"', "$'\\x72m'"]

const commandsRunning = (programs) =>
  fc
    .tuple(
      fc.constantFrom(...PREFIXES),
      fc.constantFrom(...programs),
      fc.array(fc.constantFrom(...SURROUNDINGS), { maxLength: 4 }),
    )
    .map(([prefix, program, layers]) => layers.reduce((inner, surround) => surround(inner), `${prefix}${program} x`))
    .chain((command) => fc.constantFrom(command, ['bash', '-lc', command]))

function holds(t, programs, test) {
  const { failed, counterexample } = fc.check(fc.property(commandsRunning(programs), test), { seed: 1, numRuns: 1500 })
  t.notOk(failed, JSON.stringify(counterexample ?? 'for every command'))
}

const EVERY_SPELLING = [...SPELLINGS, ...DISGUISES]

t.test('a denied program is denied, wherever it stands', async (t) => {
  holds(t, SPELLINGS, (command) => judge({ default: 'allow', rules: [allow('*'), deny('rm *')] }, command) === 'deny')
})

t.test('a program that could be a denied one is never allowed', async (t) => {
  holds(t, DISGUISES, (command) => judge({ default: 'allow', rules: [allow('*'), deny('rm *')] }, command) !== 'allow')
})

t.test('a program on the confirm list asks, even after "always"', async (t) => {
  const policy = { default: 'allow', rules: [allow('*')], shellConfirmList: ['rm'] }
  holds(t, EVERY_SPELLING, (command) => judge(policy, command, { standing: true }) === ASK)
})

t.test('an unlisted program is never allowed by rules about those around it', async (t) => {
  const rules = 'ls cat sh bash sudo env eval xargs timeout find echo f'
    .split(' ')
    .map((program) => allow(`${program}*`))
  holds(t, EVERY_SPELLING, (command) => judge({ rules }, command) === ASK)
})
