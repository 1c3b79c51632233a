// One real agent, behind its preset, driven by the AI SDK's client. run.ts starts this, offline.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { Model, USAGE } from '../fakes/model.js'
import { threeParties } from '../sharing/three-parties.js'
import { AI_VERSIONS, aiChat } from '../support/ai-chat.js'
import { eventually } from '../support/waiting.js'
import { requestFor, startGateway } from './gateway.js'

/**
 * What agents are known not to do. `asks`: it runs `touch` in its directory unasked. `alone`: it cannot share a
 * process. `uncounted`: it reports no tokens.
 */
const LIMITS = {
  codex: { asks: 'seldom' },
  opencode: { alone: true },
  pi: { asks: 'never', alone: true, uncounted: true },
}

const name = process.env.AGENT
const limits = LIMITS[name] ?? {}
const ONE_CALL = { outcome: 'completed', tokens: limits.uncounted ? undefined : USAGE.input + USAGE.output }
const model = await Model.start(t)
const gateway = await startGateway(t, name, model)
const { home } = gateway
// Before the first test: if TAP_GREP skips that one, tap ends at the next await, and passes with nothing run.
const SDKS = {}
for (const [version, load] of Object.entries(AI_VERSIONS)) SDKS[version] = await load()

/** A prompt that leads to a question. codex asks only when the model wants to leave its sandbox. */
const risky = (cmd) =>
  name === 'codex'
    ? `[[tool exec_command ${JSON.stringify({ cmd, sandbox_permissions: 'require_escalated', justification: 'Please' })}]]`
    : `[[shell ${cmd}]]`
const made = (file) => existsSync(join(home.workspace, file))
const wordsIn = ({ messages }, role) => messages.flatMap((m) => (m.role === role ? m.text : [])).join('\n')
const cancel = (chat) => gateway.http.ask(chat.id, '/cancel')

/** Resolves with the chat's `turn` lines, once there are `count`. */
async function turnsOf({ id }, count) {
  const turns = () => gateway.logs.filter(({ msg, chat }) => msg === 'turn' && chat === `http:${id}`)
  await gateway.logged(() => turns().length >= count)
  return turns()
}

function commandLineOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ').trim()
  } catch {
    return undefined
  }
}

/** Resolves once a command is running that would never end, with its pid and the end of the chat's response. */
async function runForever(chat) {
  const script = home.write(`workspace/${chat.id}.sh`, 'exec tail -f "$0"\n')
  let response = chat.ask(`[[shell sh ${script}]]`)
  if (!limits.asks) response = response.then(() => chat.answer(true))
  const ended = response.catch(() => {})
  // The command cannot tell us its pid: codex runs it in a namespace with pids of its own.
  return { ended, pid: await eventually(() => home.pids().find((pid) => commandLineOf(pid) === `tail -f ${script}`)) }
}

t.test(`${name}: an editor, a WebSocket and a phone share one conversation, through kill -9`, async (t) => {
  await threeParties(t, {
    start: (edit) => startGateway(t, name, model, {}, edit),
    echo: (word) => `[[echo ${word}]]`,
    risky: limits.asks === 'never' ? undefined : risky,
    runsCommands: true,
  })
})

for (const [version, ai] of Object.entries(SDKS)) {
  const open = (id, messages) => aiChat(ai, gateway.link('http'), `${id}-${version}`, messages)
  const test = (what, body) => t.test(`${name}, ai ${version}: ${what}`, body)

  test('it answers, and each turn is logged with its own tokens', async (t) => {
    const chat = open('answer')
    t.equal(await chat.ask('[[echo Hello, 世界.]]'), 'Hello, 世界.')
    t.equal(await chat.ask('[[echo Again.]]'), 'Again.')
    t.match(await turnsOf(chat, 2), [ONE_CALL, ONE_CALL])
  })

  test('it keeps its history across kill -9, and none is replayed into the next answer', async (t) => {
    const before = open('history')
    await before.ask('The password is quince. [[echo Noted, walnut.]]')
    await turnsOf(before, 1)
    const old = home.pids()
    await gateway.crashAndRestart()

    const after = open('history', before.messages)
    t.equal(await after.ask(`[[echo Back ${version}.]]`), `Back ${version}.`)
    const request = await requestFor(model, `[[echo Back ${version}.]]`)
    t.match(wordsIn(request, 'user'), 'The password is quince.')
    t.match(wordsIn(request, 'assistant'), 'Noted, walnut.')
    t.equal((await gateway.http.history(after.id)).length, 4)
    t.match(await turnsOf(after, 2), [ONE_CALL, ONE_CALL])
    await t.resolves(
      eventually(() => !home.pids().some((pid) => old.includes(pid))),
      'the processes of the killed gateway end',
    )
  })

  if (limits.asks) {
    test(`it runs a shell command unasked, and /status says that it ${limits.asks} asks`, async (t) => {
      const chat = open('unasked')
      await chat.ask(`[[shell touch ${chat.id}]]`)
      t.notOk(chat.asking)
      t.ok(made(chat.id))
      t.match(await chat.ask('/status'), `${limits.asks} asks`)
    })
  }

  if (limits.asks !== 'never') {
    for (const approved of [true, false]) {
      test(`a shell command waits for a person, and ${approved ? 'runs once approved' : 'never runs if denied'}`, async (t) => {
        const chat = open(approved ? 'approved' : 'denied')
        const command = `touch ${chat.id}`
        await chat.ask(risky(command))
        t.ok(chat.asking, 'it asks')
        t.equal(chat.parts.find(({ type }) => type === 'data-question').data.detail?.text, command)
        t.notOk(made(chat.id))
        await chat.answer(approved)
        t.match(
          chat.parts.filter(({ type }) => type === 'dynamic-tool'),
          [{ state: approved ? 'output-available' : 'output-denied' }],
        )
        t.equal(await chat.ask('[[echo Next.]]'), 'Next.')
        t.equal(made(chat.id), approved)
      })
    }

    test('it still asks in a session that was brought back, and /cancel withdraws the question', async (t) => {
      const chat = open('reopened')
      await chat.ask('[[echo One.]]')
      await gateway.call('restart', `session/http:${chat.id}`)
      await chat.ask(risky(`touch ${chat.id}`))
      t.ok(chat.asking)
      await cancel(chat)
      t.equal((await turnsOf(chat, 2))[1].outcome, 'cancelled')
      t.equal(await gateway.http.ask(chat.id, '[[echo Next.]]'), 'Next.')
      t.notOk(made(chat.id))
    })
  }

  test('/cancel stops an answer and its model call, and the chat goes on', async (t) => {
    const chat = open('cancel')
    const marker = `[[slow 1000${version} 50]]`
    const asking = chat.ask(marker)
    await chat.until(() => chat.messages.length === 2 && chat.text.includes('w1'))
    await cancel(chat)
    t.match(await asking, /^w0 w1/)
    t.same(chat.messages[1].metadata, { outcome: 'cancelled' })
    const request = await requestFor(model, marker)
    await t.resolves(model.requested((other) => other === request && request.aborted))
    t.equal(await chat.ask('[[echo Next.]]'), 'Next.')
  })

  test('/cancel stops a running shell command', async (t) => {
    const chat = open('command')
    const { pid, ended } = await runForever(chat)
    await cancel(chat)
    await ended
    t.error(chat.error)
    t.match(await turnsOf(chat, 1), [{ outcome: 'cancelled' }])
    await t.resolves(eventually(() => !home.pids().includes(pid)))
    t.equal(await chat.ask('[[echo Next.]]'), 'Next.')
  })

  test(`two chats in ${limits.alone ? 'a process each' : 'one process'} do not mix`, async (t) => {
    // With a new start, these two are the only sessions.
    await gateway.kill()
    await gateway.start()
    const [slow, quick] = [open('slow'), open('quick')]
    const streaming = slow.ask('I am Ann. [[slow 10000 50]]')
    await slow.until(() => slow.messages.length === 2 && slow.text)
    t.equal(await quick.ask(`I am Bob. [[echo Hi Bob ${version}.]]`), `Hi Bob ${version}.`)
    const heard = slow.text.length
    await slow.until(() => slow.text.length > heard)
    // An agent that is alone in its process has one more kept warm.
    t.equal((await gateway.call('status')).agentProcesses, limits.alone ? 3 : 1)
    await cancel(slow)
    t.match(await streaming, /^(w\d+ ?)+$/)

    await slow.ask(`[[echo Bye Ann ${version}.]]`)
    t.notMatch(wordsIn(await requestFor(model, `[[echo Hi Bob ${version}.]]`), 'user'), 'I am Ann')
    t.notMatch(wordsIn(await requestFor(model, `[[echo Bye Ann ${version}.]]`), 'user'), 'I am Bob')
  })
}

const openLast = (id) => aiChat(SDKS[7], gateway.link('http'), id)

t.test(`${name}: a command that was running at a kill -9 does not outlive the next start`, async (t) => {
  const { pid } = await runForever(openLast('orphan'))
  await gateway.crashAndRestart()
  await t.resolves(eventually(() => !home.pids().includes(pid)))
})

t.test(`${name}: a shutdown leaves no process, not even a running command`, async (t) => {
  await runForever(openLast('shutdown'))
  t.equal(await gateway.kill(), 0)
  t.same(home.pids(), [])
})
