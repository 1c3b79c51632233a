// The manual says what the product does: its examples run, its tables are complete, and its links lead somewhere.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import t from 'tap'
import { checkConfig } from '../../src/config/config.js'
import { findConfig } from '../../src/config/directories.js'
import { COMMANDS } from '../../src/sessions/commands/table.js'
import { configKeys } from '../support/config-keys.js'
import { Home, ROOT } from '../support/home.js'

const home = new Home(t)
const isPage = (name) => name.endsWith('.md')
const names = [
  ...readdirSync(ROOT),
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => `docs/${name}`),
]
const pages = new Map(names.filter(isPage).map((name) => [name, readFileSync(join(ROOT, name), 'utf8')]))

const captures = (text, pattern) => [...text.matchAll(pattern)].map(([, captured]) => captured)
const sorted = (list) => [...new Set(list)].sort()

/** Each table whose first column has a heading that matches, as rows of cells. */
const tablesOf = (text, heading) =>
  captures(text, /((?:^\|.*\n)+)/gm)
    .map((table) =>
      table
        .trim()
        .split('\n')
        .map((row) =>
          row
            .split(/(?<!\\)\|/)
            .slice(1, -1)
            .map((cell) => cell.trim()),
        ),
    )
    .filter(([header]) => heading.test(header[0]))
const namedIn = (page, heading) =>
  tablesOf(pages.get(page), heading).flatMap((rows) => rows.flatMap(([first]) => captures(first, /`([^`\s]+)[^`]*`/g)))

const help = async (...command) => (await home.cli([...command, '--help'])).stdout
const commands = captures((await help()).split('Commands:')[1].split('Examples:')[0], /^ {2}([a-z]+)/gm)

t.test('the tables of commands', async (t) => {
  t.same(sorted(namedIn('docs/commands.md', /^Command$/)), sorted(commands), 'on the command line')
  const options = captures((await help('start')).replace('--help', ''), /^ {2}(?:-\w, )?(--[\w-]+)/gm)
  t.same(sorted(namedIn('docs/commands.md', /^Option/)), sorted(options), 'the options of start')
  t.same(
    sorted(namedIn('docs/chats.md', /^Command$/)),
    sorted(Object.keys(COMMANDS).map((name) => `/${name}`)),
    'in a chat',
  )
})

t.test('the tables of keys', async (t) => {
  const keys = (await configKeys()).map(([path, schema]) => ({ name: path.split('.').at(-1), path, schema }))
  const words = new Set(
    captures([...pages.values()].join('\n'), /`([^`\n]+)`/g).flatMap((code) => code.split(/[^\w$]+/)),
  )
  t.same(
    keys.filter(({ name }) => !words.has(name)).map(({ path }) => path),
    [],
    'every key is in the manual',
  )

  const untrue = []
  for (const [page, text] of pages) {
    for (const [header, , ...rows] of tablesOf(text, /^Key$/)) {
      for (const row of rows) {
        const stated = row[header.indexOf('Default')]
          ?.match(/^(?:`([^`]+)`|(\d+|true|false))$/)
          ?.slice(1)
          .join('')
        for (const name of captures(row[0], /`(?:[\w<>.]+\.)?([\w$]+)`/g)) {
          const meant = keys.filter((key) => key.name === name)
          const defaults = meant.map(({ schema }) => schema.default).filter((value) => value !== undefined)
          if (meant.length === 0) untrue.push(`${page}: there is no key ${name}`)
          if (stated && defaults.length > 0 && !defaults.map(String).includes(stated))
            untrue.push(`${page}: ${name} is not ${stated}`)
        }
      }
    }
  }
  t.same(untrue, [], 'every key in a table exists, with the default that is stated')
})

t.test('the examples', async (t) => {
  home.write('examples/folder-connector.js', '')
  for (const [page, text] of pages) {
    const blocks = captures(text, /```jsonc?\n(.*?)```/gs)
    for (const example of blocks.filter((block) =>
      /"(gateway|protocol|channels|policy|budget|cluster)":/.test(block),
    )) {
      for (const variable of captures(example, /\$\{(\w+)\}/g))
        process.env[variable] = variable.includes('APP_ID') ? 'cli_0123456789abcdef' : '123456:example-value'
      await t.resolves(checkConfig(findConfig(home.path, home.write('example.json', example))), `a config in ${page}`)
    }
  }
  const used = [...pages.values()].flatMap((text) =>
    captures(text, /(?:^ *|`|\| )tia-gateway ([a-z]+)(?=[ `\n])(?![^`\n]*\.$)/gm),
  )
  t.same(
    sorted(used).filter((command) => !commands.includes(command)),
    [],
    'every command that is shown exists',
  )
})

t.test('the links', async (t) => {
  const anchorsOf = (text) =>
    captures(text, /^#+ (.*)/gm).map((heading) =>
      heading
        .toLowerCase()
        .replace(/[^\p{L}\p{N} -]/gu, '')
        .replaceAll(' ', '-'),
    )
  const broken = [...pages].flatMap(([page, text]) =>
    captures(text, /\]\((?!https?:)([^)\s]+)\)/g)
      .filter((link) => {
        const [file, anchor] = link.split('#')
        const target = file ? join(dirname(page), file) : page
        return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(pages.get(target)).includes(anchor))
      })
      .map((link) => `${page}: ${link}`),
  )
  t.same(broken, [])
})
