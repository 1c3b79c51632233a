import fc from 'fast-check'
import t from 'tap'
import { COMMANDS, parseCommand } from '../../src/sessions/commands/table.js'
import { Gateway } from '../support/gateway.js'
import { anyText, errorsOf, INTERNAL, seeded } from './support.js'

const name = fc.constantFrom(...Object.keys(COMMANDS))

t.test('a command is known however its name is typed, and its argument stays as it is', async (t) => {
  const typing = fc.tuple(fc.constantFrom('/', '／', '#', ' \n/'), fc.constantFrom('-', '_'), fc.boolean())
  const property = fc.property(name, typing, anyText, (name, [prefix, dash, shouted], argument) => {
    const typed = (shouted ? name.toUpperCase() : name).replaceAll('-', dash)
    const command = parseCommand(`${prefix}${typed} ${argument}`, '#')
    return command.name === name && command.argument === argument.trim()
  })
  t.doesNotThrow(() => fc.assert(property, seeded(1000)))
})

t.test('nothing else is a command', async (t) => {
  const property = fc.property(name, anyText, (name, text) =>
    [`//${name}`, `a /${name}`, `/${name}/${text}`, `/x${text}`, `/constructor ${text}`].every(
      (line) => !parseCommand(line),
    ),
  )
  t.doesNotThrow(() => fc.assert(property, seeded(1000)))
})

t.test('every command answers whatever follows it, and crashes nothing', async (t) => {
  const gateway = await Gateway.start(t, (config, { home }) => {
    config.protocol.agent = home.agent('modes,options')
  })
  const chat = await gateway.socket('commands')
  const words = [
    'in',
    'at',
    'cron',
    'remove',
    'always',
    'tools',
    'on',
    '1',
    '-1',
    '1e999',
    '9d',
    '25:61',
    '"*/0 * * * *"',
  ]
  // Paths stay below the agent's directory.
  const piece = fc.oneof(
    fc.constantFrom(...words),
    anyText.map((text) => text.replace(/[/~]|\.\./g, '')),
  )
  const line = fc.tuple(fc.oneof(name, name, fc.constant('schedule')), fc.array(piece, { maxLength: 3 }))
  const failures = []
  for (const [command, pieces] of fc.sample(line, seeded(150))) {
    const typed = `/${command} ${pieces.join(' ')}`
    const { text, message = text } = await chat.end(chat.send(typed))
    if (!message || INTERNAL.test(message)) failures.push({ typed, message })
  }
  t.same(failures, [])
  t.same(errorsOf(gateway), [])
})
