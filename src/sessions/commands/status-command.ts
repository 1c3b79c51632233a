import { spentToday } from '../budget.js'
import type { CommandContext } from './context.js'

export async function status({ conversation, say: { status } }: CommandContext): Promise<string> {
  const { keeper, turn, around } = conversation
  const { agent, current } = keeper
  const sessionId = current?.id ?? keeper.storedId
  const { options = [], context } = current?.details ?? {}
  const lines = [
    status.agent(agent.label, keeper.address),
    sessionId ? status.session(sessionId, Boolean(current)) : status.noSession,
    ...options.map(({ name, value }) => `${name}: ${value}`),
    !turn ? status.idle : turn.questions.open ? status.asking : status.running(Date.now() - turn.startedAt),
    status.queue((await conversation.waiting()).length),
    context && status.context(context.used, context.size),
    agent.asks && status.asks[agent.asks],
    around.settings.policy.default === 'allow' && status.autoApprove,
  ]
  return lines.filter(Boolean).join('\n')
}

export async function usage({ conversation: { around, keeper }, message, say }: CommandContext): Promise<string> {
  const { spent, resetsInMs } = await spentToday(around, message.sender.id)
  const here = await around.store.spending.inChat(message.chat, around.conversation)
  const { dailyTokens, dailyUsd } = around.settings.budget
  const context = keeper.current?.details.context
  const lines = [
    say.usage.here(here.turns, say.usage.amount(here.tokens, here.costUsd)),
    say.usage.today(say.usage.amount(spent.tokens, spent.costUsd)),
    (dailyTokens ?? dailyUsd) !== undefined && say.usage.budget(say.usage.amount(dailyTokens, dailyUsd), resetsInMs),
    context && say.status.context(context.used, context.size),
  ]
  return lines.filter(Boolean).join('\n')
}
