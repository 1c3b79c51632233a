// What an agent can do in its chat before the turn ends. No tool names a chat, so none can reach another.
import type { StoredMessage } from '../chat/messages.js'
import type { TurnEvent } from '../chat/turn-events.js'
import type { ChatTool } from '../protocols/agent.js'
import type { ConversationView } from './commands/context.js'
import type { Turn } from './turn.js'
import type { Voice } from './voice.js'

const MAX_OPTIONS = 12
const MAX_MESSAGES_A_TURN = 100

const string = (description: string): object => ({ type: 'string', description })

function textIn(input: unknown, key: string): string {
  const value: unknown = Object(input)[key]
  if (typeof value !== 'string' || !value.trim()) throw new Error(`"${key}" must be a string that is not blank.`)
  return value.toWellFormed()
}

export function chatTools(conversation: ConversationView, voice: Voice): ChatTool[] {
  const sentIn = new WeakMap<Turn, number>()

  function running(): Turn {
    if (!conversation.turn?.isPrompting) throw new Error('No turn is running, so there is no chat to reach.')
    return conversation.turn
  }

  async function send(contentFor: (message: StoredMessage) => Promise<TurnEvent[]> | TurnEvent[]): Promise<string> {
    const turn = running()
    const [message] = turn.messages as [StoredMessage]
    const sent = sentIn.get(turn) ?? 0
    if (sent >= MAX_MESSAGES_A_TURN)
      throw new Error(`A turn may send ${MAX_MESSAGES_A_TURN} messages and files at most.`)
    sentIn.set(turn, sent + 1)
    await voice.post(message.chat, { kind: 'unprompted', events: await contentFor(message), during: message.seq })
    return 'It is on its way to the user.'
  }

  /** These tools need no rule to allow them, but one that denies them holds. */
  const unlessDenied = (tool: ChatTool): ChatTool => ({
    ...tool,
    async run(input, signal) {
      if (conversation.judge({ id: tool.name, name: tool.name, kind: 'other' }, 'allow') === 'deny')
        throw new Error(`The policy denies ${tool.name}.`)
      return tool.run(input, signal)
    },
  })

  const tools: ChatTool[] = [
    {
      name: 'send_file',
      description:
        'Sends a file or picture to the user, who is in a chat app and cannot open paths. It must be inside your working directory.',
      inputSchema: {
        type: 'object',
        properties: { path: string('The file'), caption: string('Words to go with it') },
        required: ['path'],
      },
      run: (input, signal) =>
        send(async ({ chat }) => {
          const file = await conversation.outgoing.take(chat, textIn(input, 'path'), (call) =>
            running().approve(call, signal),
          )
          const caption: TurnEvent[] = Object(input).caption ? [{ type: 'text', text: textIn(input, 'caption') }] : []
          return [...caption, { type: 'file', file }]
        }),
    },
    {
      name: 'send_message',
      description:
        'Sends the user a message now, while you go on working. Your answer is delivered anyway: use this only for news that should not wait.',
      inputSchema: { type: 'object', properties: { text: string('The message, in Markdown') }, required: ['text'] },
      run: (input) => send(() => [{ type: 'text', text: textIn(input, 'text') }]),
    },
    {
      name: 'ask_user',
      description:
        'Asks the user a question and waits for the answer. They may pick an option or answer in their own words.',
      inputSchema: {
        type: 'object',
        properties: {
          question: string('The question'),
          options: { type: 'array', items: { type: 'string' }, maxItems: MAX_OPTIONS },
        },
        required: ['question'],
      },
      async run(input, signal) {
        const options: unknown = Object(input).options ?? []
        if (!Array.isArray(options) || options.length > MAX_OPTIONS)
          throw new Error(`"options" must be a list of at most ${MAX_OPTIONS} strings.`)
        const labels = options.map((option) => textIn({ option }, 'option'))
        const answer = await running().questions.inquire(textIn(input, 'question'), labels, signal)
        return answer === undefined ? 'The user did not answer.' : `The user answered: ${answer}`
      },
    },
    {
      name: 'schedule_prompt',
      description:
        'Has a prompt sent to you later in this chat, once or repeatedly. The user is asked to approve it first, and manages schedules with /schedule.',
      inputSchema: {
        type: 'object',
        properties: {
          kind: { type: 'string', enum: ['in', 'at', 'cron'] },
          when: string(
            'For "in", a delay such as 10m or 1h30m. For "at", HH:MM or YYYY-MM-DD HH:MM. For "cron", five fields such as 0 9 * * 1-5. Times are in the time zone of the gateway.',
          ),
          prompt: string('What you will be asked then. It should make sense by itself.'),
        },
        required: ['kind', 'when', 'prompt'],
      },
      async run(input, signal) {
        const turn = running()
        const asked = { kind: textIn(input, 'kind'), when: textIn(input, 'when'), prompt: textIn(input, 'prompt') }
        return (await import('./schedules/proposal.js')).propose(asked, turn, conversation.around, signal)
      },
    },
  ]
  return tools.map(unlessDenied)
}
