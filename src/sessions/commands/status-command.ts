import type { CommandContext } from './context.js'

export async function status({ conversation, say: { status } }: CommandContext): Promise<string> {
  const { keeper, turn, around } = conversation
  const { agent, current } = keeper
  const sessionId = current?.id ?? keeper.storedId
  const { options = [], context } = current?.details ?? {}
  const lines = [
    status.agent(agent.label, agent.cwd),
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
