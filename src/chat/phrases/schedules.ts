export const schedulesEn = {
  usage: [
    '/schedule in 10m PROMPT - once, after a delay (s, m, h, d)',
    '/schedule at 09:00 PROMPT - once, at a time of day',
    '/schedule cron "0 9 * * 1-5" PROMPT - again and again',
    '/schedule list',
    '/schedule remove N',
  ].join('\n'),
  example: {
    in: 'For example: /schedule in 10m Check the build (s, m, h or d)',
    at: 'For example: /schedule at 09:00 Check the build (or 9pm, or YYYY-MM-DD 09:00)',
    cron: 'For example, on weekdays at nine: /schedule cron "0 9 * * 1-5" Check the build',
  },
  bad: {
    in: 'That is not a length of time.',
    at: 'That is not a time.',
    cron: 'That is not a cron expression, which has five fields: minute, hour, day, month and weekday.',
    past: 'That time has passed.',
    never: 'That day never comes.',
  },
  tooFar: (days: number) => `That is more than ${days} days away.`,
  tooOften: (minutes: number) => `Runs must be at least ${minutes} minutes apart.`,
  tooLong: (max: number) =>
    `A scheduled prompt holds ${max} characters at most. Put the rest in a file, and name that.`,
  tooMany: (max: number) =>
    `One person may have ${max} schedules, over all chats. Make room with /schedule list and /schedule remove N.`,
  noLastingChat:
    'A schedule needs a chat that is still there when this terminal or editor has closed. Join one with "tia-gateway chat CHAT" or "tia-gateway acp CHAT", and schedule it there.',
  noPrompt: 'A prompt must follow the time.',
  once: (moment: string) => `once, at ${moment}`,
  repeating: (cron: string, moment: string) => `repeating "${cron}", next at ${moment}`,
  added: (id: number, when: string) => `Scheduled as #${id}: ${when}. /schedule remove ${id} takes it back.`,
  proposal: (when: string) => `Schedule this prompt ${when}`,
  none: 'Nothing is scheduled in this chat.',
  noSuch: 'This chat has no schedule with that number. /schedule list shows the numbers.',
  notYours: 'Only whoever made a schedule, or an owner, can remove it.',
  removed: (id: number) => `Removed schedule #${id}.`,
  heading: (id: number) => `[Scheduled prompt #${id}]`,
}

export const schedulesZh: typeof schedulesEn = {
  usage: [
    '/schedule in 10m 提示词 - 过一段时间运行一次（s、m、h、d）',
    '/schedule at 09:00 提示词 - 在指定时刻运行一次',
    '/schedule cron "0 9 * * 1-5" 提示词 - 重复运行',
    '/schedule list - 列出定时任务',
    '/schedule remove 编号 - 删除定时任务',
  ].join('\n'),
  example: {
    in: '例如：/schedule in 10m 检查构建（单位可用 s、m、h、d）',
    at: '例如：/schedule at 09:00 检查构建（也可写 下午3点 或 YYYY-MM-DD 09:00）',
    cron: '例如工作日九点：/schedule cron "0 9 * * 1-5" 检查构建',
  },
  bad: {
    in: '无法识别这个时长。',
    at: '无法识别这个时间。',
    cron: '无法识别这个 cron 表达式，它应有五段：分、时、日、月、星期。',
    past: '这个时间已经过去了。',
    never: '这个日期永远不会到来。',
  },
  tooFar: (days) => `最多只能安排到 ${days} 天以后。`,
  tooOften: (minutes) => `两次运行至少要间隔 ${minutes} 分钟。`,
  tooLong: (max) => `定时提示词最多 ${max} 个字符。请把其余内容放进文件，并在提示词里写明文件名。`,
  tooMany: (max) => `每人在所有聊天中最多有 ${max} 个定时任务。请用 /schedule list 和 /schedule remove 编号 腾出位置。`,
  noLastingChat:
    '定时任务需要一个在此终端或编辑器关闭后仍然存在的聊天。请用 "tia-gateway chat 聊天" 或 "tia-gateway acp 聊天" 加入一个，再在那里创建。',
  noPrompt: '时间后面需要空一格，再写提示词。',
  once: (moment) => `在 ${moment} 运行一次`,
  repeating: (cron, moment) => `按 "${cron}" 重复，下次在 ${moment}`,
  added: (id, when) => `已创建定时任务 #${id}：${when}。/schedule remove ${id} 可以取消。`,
  proposal: (when) => `定时运行这段提示词，${when}`,
  none: '此聊天没有定时任务。',
  noSuch: '此聊天没有这个编号的定时任务。/schedule list 可以查看编号。',
  notYours: '只有创建者或所有者可以删除定时任务。',
  removed: (id) => `已删除定时任务 #${id}。`,
  heading: (id) => `[定时任务 #${id}]`,
}
