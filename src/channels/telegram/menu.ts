import type { BotCommand } from 'telegraf/types'

const MAX_COMMANDS = 100
const MAX_DESCRIPTION = 256

/** Telegram allows no dash in a command. The gateway reads "_" as one. */
export const menuName = (name: string): string => name.toLowerCase().replaceAll('-', '_')

/** Leaves out what Telegram would not take, as one bad entry makes it refuse the whole menu. */
export function menuOf(commands: readonly { name: string; description: string }[]): BotCommand[] {
  return commands
    .map(({ name, description }) => ({
      command: menuName(name),
      description: (description || name).slice(0, MAX_DESCRIPTION).toWellFormed(),
    }))
    .filter(({ command }) => /^\w{1,32}$/.test(command))
    .slice(0, MAX_COMMANDS)
}
