import t from 'tap'
import { Editor } from '../support/editor.js'
import { Gateway } from '../support/gateway.js'
import { steps } from '../support/prompts.js'
import { NO_TMUX, Tmux } from '../support/tmux.js'

const gateway = await Gateway.start(t)
const { home } = gateway

const requestedSchema = { type: 'object', properties: { word: { type: 'string' } } }
const inquiry = (message) => ({
  verb: 'request',
  args: `elicitation/create ${JSON.stringify({ mode: 'form', message, requestedSchema })}`,
})
const approval = (args) => ({ verb: 'ask', args })
const wordsIn = ({ text }) => [...text.matchAll(/"word":"(.*?)"/g)].map(([, word]) => word)

/** A line is begun in a terminal at the first question, another chat answers that, and the line is sent at the second. */
async function overtaken(chat, [first, second], { typed, elsewhere }) {
  const socket = await gateway.socket(chat)
  const id = socket.send(steps(first, second))
  await socket.question()
  const tmux = new Tmux(home, 'chat', `ws:${chat}`)
  await tmux.shows(/Type (your answer|a number)/)
  tmux.press(typed)
  await tmux.shows(`> ${typed}`)
  await socket.ask(elsewhere)
  await socket.question(2)
  await tmux.shows(/^(second|.*permission: second)/m)
  tmux.press('Enter')
  return { socket, tmux, ended: socket.end(id) }
}

t.test('in a terminal', { skip: NO_TMUX }, async (t) => {
  t.test('words for a question that was answered elsewhere are refused', async (t) => {
    const questions = [inquiry('first'), inquiry('second')]
    const { tmux, ended } = await overtaken('words', questions, { typed: 'late', elsewhere: 'early' })
    await tmux.answer('No request is waiting for that answer.', '/status')
    await tmux.answer('Turn: ', 'meant')
    t.same(wordsIn(await ended), ['early', 'meant'])
    t.notOk(home.prompts().includes('late'))
  })

  for (const [index, typed] of ['1', '/approve'].entries()) {
    t.test(`"${typed}" for one approval does not allow the next`, async (t) => {
      const questions = [approval('first'), approval('second')]
      const { tmux, ended } = await overtaken(`approval-${index}`, questions, { typed, elsewhere: '/approve' })
      await tmux.answer('No request is waiting for that answer.', '/deny')
      t.equal((await ended).text, 'outcome:allow_onceoutcome:reject_once')
    })
  }

  t.test('"/approve" at a question that is no approval does not allow the next', async (t) => {
    const questions = [inquiry('first'), approval('second')]
    const { tmux, ended } = await overtaken('unoffered', questions, { typed: '/approve', elsewhere: 'early' })
    await tmux.answer('No request is waiting for that answer.', '/deny')
    t.match((await ended).text, /outcome:reject_once$/)
  })

  t.test('a prompt that was begun before a question stays a prompt', async (t) => {
    const questions = [approval('first'), inquiry('second')]
    const { socket, tmux, ended } = await overtaken('prompt', questions, { typed: 'next', elsewhere: '/approve' })
    await tmux.shows('Queued')
    socket.send('meant')
    t.same(wordsIn(await ended), ['meant'])
    await tmux.shows('heard: next')
  })
})

t.test('the next line in a pipe still answers a question', async (t) => {
  const { stdout } = await home.cli(['chat'], { input: `${steps(inquiry('first'))}\nmeant\n` })
  t.same(wordsIn({ text: stdout }), ['meant'])
})

t.test("so does an editor's prompt", async (t) => {
  const socket = await gateway.socket('editor')
  const id = socket.send(steps(inquiry('Which word?')))
  await socket.question()
  const editor = await (await Editor.start(home, 'ws:editor')).open()
  await editor.until(() => /^Which word\?/m.test(editor.text))
  t.equal(await editor.prompt('meant'), 'end_turn')
  t.same(wordsIn(await socket.end(id)), ['meant'])
})
