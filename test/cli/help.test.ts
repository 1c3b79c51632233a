import { execFileSync } from 'node:child_process'
import t from 'tap'
import { Home } from '../support/home.js'

t.test('bash completes commands, their choices and their flags', async (t) => {
  const home = new Home(t)
  const { stdout: script } = await home.cli(['completion', 'bash'])
  const complete = (...words) => {
    const ask = `COMP_WORDS=(tia-gateway ${words.join(' ')}); COMP_CWORD=${words.length}; _tia_gateway; echo "\${COMPREPLY[*]}"`
    return execFileSync('bash', ['-c', script + ask], { encoding: 'utf8' }).trim()
  }
  t.equal(complete('hi'), 'history')
  t.equal(complete('channel', 'st'), 'start stop')
  t.equal(complete('-c', 'x.json', 'log', '--t'), '--tail')
  t.match(await home.cli(['log', '--help']), { stdout: /Examples:\n {2}tia-gateway log --tail/ })
})

t.test('every command has one list of examples, which "help" shows too', async (t) => {
  const home = new Home(t)
  const { stdout } = await home.cli(['help'])
  const commands = /Commands:(.*)Examples:/s.exec(stdout)[1].match(/(?<=^ {2})[a-z]+/gm)
  t.ok(commands.includes('acp'))
  for (const command of commands) {
    const [, ...lists] = (await home.cli(['help', command])).stdout.split('Examples:')
    t.same(
      lists.map((list) => list.includes(`tia-gateway ${command}`)),
      [true],
      command,
    )
  }
})
