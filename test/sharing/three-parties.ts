// An editor, a WebSocket and a phone in one conversation. The quick suite and the real agents both run this.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { startTelegram } from '../fakes/telegram.js'
import { Editor } from '../support/editor.js'
import { eventually } from '../support/waiting.js'

const count = (text, word) => text.split(word).length - 1

/**
 * `start(edit)` starts the gateway. `echo(word)` is a prompt that the agent answers with that word, and `risky(command)`
 * one that has it ask for permission; without `risky`, it never asks.
 */
export async function threeParties(t, { start, echo, risky, runsCommands }) {
  const telegram = await startTelegram({ rateLimits: false })
  const { owner } = telegram.users
  const gateway = await start((config) =>
    config.channels.push({ ...telegram.channel, id: 'phone', allowFrom: [owner], mergeDebounceMs: 0 }),
  )
  const { home } = gateway
  home.cleanups.unshift(() => telegram.close())
  const onPhone = (test) => telegram.until(() => telegram.shown(owner).find(test))
  const phoneAnswers = () => telegram.shown(owner).filter(({ text }) => /^said-\w+$/.test(text))

  const sockets = [await gateway.socket('desk')]
  await sockets[0].ask(echo('opening'))
  const [{ sessionId }] = await gateway.call('store', 'chatList', 'all', ['ws'])
  await telegram.write(owner, `/attach ${sessionId}`)
  await onPhone(({ text }) => text.startsWith('Attached'))
  const editor = await (await Editor.start(home, 'ws:desk')).open()

  const words = []
  async function allSpeakAtOnce(round) {
    const socket = sockets.at(-1)
    const [ofEditor, ofSocket, ofPhone] = ['editor', 'socket', 'phone'].map((who) => `said-${who}${round}`)
    words.push(ofEditor, ofSocket, ofPhone)
    await Promise.all([editor.prompt(echo(ofEditor)), socket.ask(echo(ofSocket)), telegram.write(owner, echo(ofPhone))])
    for (const word of words.slice(-3)) {
      await Promise.all([
        editor.sees(word),
        onPhone(({ text }) => text === word),
        socket.frame(({ type, text }) => type === 'message' && text === word),
      ])
    }
  }
  await allSpeakAtOnce(1)

  if (risky) {
    const ended = editor.prompt(risky('touch approved'))
    const [request, question] = await Promise.all([editor.request(), onPhone(({ buttons }) => buttons.length > 0)])
    await sockets[0].question()
    await telegram.press(owner, question, 'Allow once')
    t.equal(await ended, 'end_turn')
    t.ok(await editor.until(() => request.signal.aborted), "the phone's answer withdraws the editor's request")
    t.ok(await sockets[0].notice(/^Allowed/), 'and the socket is told')
    if (runsCommands) t.ok(existsSync(join(home.workspace, 'approved')))
    else t.match(home.journal('permission'), [{ outcome: 'allow_once' }])
  }

  // What a platform or a socket has taken but we have not recorded may be sent again, which is not the subject here.
  await gateway.actorWhen('session/ws:desk', ({ activity }) => activity === 'idle')
  await eventually(async () => (await gateway.call('status')).outbox === 0)
  await gateway.crashAndRestart()
  sockets.push(await gateway.socket('desk'))
  await allSpeakAtOnce(2)

  const frames = sockets.flatMap((socket) => socket.frames)
  const order = frames.flatMap(({ type, text }) => (type === 'message' && words.includes(text) ? text : []))
  t.same(order.toSorted(), words.toSorted(), 'the socket has each answer once')
  t.same(
    phoneAnswers().map(({ text }) => text),
    order,
    'so has the phone, in the same order',
  )
  t.same(editor.text.match(/said-[a-z]+\d/g), order, 'and the editor')

  const prompts = {
    editor: editor.prompts.join('\n'),
    socket: frames.map(({ type, prompt }) => (type === 'prompt' ? prompt : '')).join('\n'),
    phone: telegram
      .shown(owner)
      .flatMap(({ text }) => (text.startsWith('[') ? text : []))
      .join('\n'),
  }
  for (const [who, seen] of Object.entries(prompts)) {
    t.same(
      words.map((word) => count(seen, word)),
      words.map((word) => (word.includes(who) ? 0 : 1)),
      `the ${who} has the others' prompts once, and not its own`,
    )
  }

  const turns = gateway.logs.filter(({ msg }) => msg === 'turn')
  const endOf = ({ time }) => new Date(time).getTime()
  // The two figures of a line are read from the clock a moment apart.
  const overlapping = turns.filter((turn, n) => n > 0 && endOf(turn) - turn.durationMs < endOf(turns[n - 1]) - 2)
  t.same(overlapping, [], 'no turn began before the last had ended')
  t.same(telegram.violations, [])
  return gateway
}
