// Commands that change how a conversation works from now on.
import type { CommandContext } from './context.js'

export async function show({ conversation: { keeper }, argument, say }: CommandContext): Promise<string> {
  const [, what, state] = /^(thoughts|tools)\s+(on|off)$/.exec(argument.toLowerCase()) ?? []
  if (what) await keeper.choose({ show: { ...keeper.choices.show, [what]: state === 'on' } })
  const now = say.commands.showing(keeper.show.thoughts, keeper.show.tools)
  return what ? now : `${now}\n${say.commands.usage('/show thoughts|tools on|off')}`
}
