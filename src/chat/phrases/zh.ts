import type { en } from './en.js'

const duration = (ms: number): string =>
  ms < 120_000 ? `${Math.max(1, Math.round(ms / 1000))} 秒` : `${Math.round(ms / 60_000)} 分钟`

export const zh: typeof en = {
  waiting: {
    queued: (ahead) => `已排队，前面还有 ${ahead} 条。/cancel 停止当前任务，/clear 清空队列。`,
    noRoom: '所有会话都在忙，一有空位就处理你的消息。',
    download: (agent) => `正在用 npx 启动 ${agent}。首次下载可能需要几分钟。`,
    oldProcess: '智能体没有按要求停止。等它的进程结束后（约一分钟内）就处理你的消息。',
    silence: (ms) => `智能体已经 ${duration(ms)}没有动静。可以继续等待，或发送 /cancel。`,
  },

  turn: {
    cancelled: '[已取消]',
    refused: '[智能体拒绝继续]',
    truncated: '[智能体已达到上限，可以让它继续]',
    empty: '智能体没有给出任何回复。可以发送 /retry，或换一种说法。',
    cut: '这次任务被中断了。它可能已经改动了文件，所以没有自动重跑。发送 /retry 可以重新运行。',
    failed: (cause) => `智能体出错：${cause}`,
    tryAgain: '发送 /retry 可以重试。',
    needsLogin: (agent) => `请在网关所在的机器上登录 ${agent}，或设置它的 API 密钥，然后发送 /retry。`,
    timedOut: (ms) => `智能体 ${duration(ms)}没有动静，任务已停止。`,
    tooLong: '回复超过 64 MiB，任务已停止。',
    keepsCrashing: '这个对话反复崩溃，消息没有运行。请先发送 /new，再重发消息。',
    sessionLost: (id, cause) => `智能体无法恢复会话 ${id}（${cause}），将从头开始，不带之前的上下文。`,
  },

  approval: {
    ask: (title) => `智能体请求授权：${title}`,
    once: '允许一次',
    always: '在此对话中总是允许',
    deny: '拒绝',
    allowed: '已允许。',
    allowedAlways: '已允许，本对话中同样的请求不再询问。',
    denied: '已拒绝。',
    timedOut: '没有人及时回答，已拒绝。',
    withdrawn: '已不再需要。',
    nothingOpen: '没有请求在等待这个回答。',
    notYours: '只有所有者，或被点名准入的任务发起人才能回答。',
    betweenTurns: (title) => `智能体在任务之外请求授权，已拒绝：${title}`,
  },

  commands: {
    summaries: {
      cancel: '停止当前任务',
      status: '查看智能体、会话和队列',
      queue: '查看排队中的消息',
      clear: '清空排队中的消息',
      approve: '允许智能体的请求',
      deny: '拒绝智能体的请求',
      help: '列出命令',
      new: '开始新会话',
      list: '列出智能体的会话',
      attach: '继续另一个会话',
      retry: '重新运行被中断的消息或上一条消息',
    },
    usage: (form) => `用法：${form}`,
    helpFooter: '其他 /命令 会交给智能体；//名称 会把 /名称 发给它。',
    agentCommands: '智能体自己的命令：',
    stopping: '正在停止当前任务。',
    nothingRunning: '当前没有任务在运行。',
    nothingWaiting: '没有排队中的消息。',
    waiting: (n) => `${n} 条消息在排队：`,
    andMore: (n) => `……还有 ${n} 条`,
    cleared: (n) => `已清除 ${n} 条排队中的消息。`,
    dropped: '已被 /clear 清除，没有运行。',
    fresh: '已为此聊天开始新会话。用 /list 和 /attach 可以回到之前的会话。',
    sessions: 'ACP 会话：',
    sessionHints: '用 /attach 加会话 ID 或序号继续某个会话。\n用 /new 开始新会话。',
    noSessions: '没有找到 ACP 会话。',
    attached: (id) => `已将此聊天连接到 ACP 会话 ${id}。`,
    noSuchSession: (id) => `没有你可以连接的会话“${id}”。/list 会列出可用的会话。`,
    nothingToRetry: '没有可以重试的消息。',
  },

  status: {
    agent: (label, cwd) => `智能体：${label}，目录 ${cwd}`,
    session: (id, open) => `会话：${id}（${open ? '已连接' : '已关闭，下一条消息会重新打开'}）`,
    noSession: '会话：还没有，下一条消息会新建一个',
    idle: '任务：无',
    running: (ms) => `任务：已运行 ${duration(ms)}`,
    asking: '任务：正在等你回答',
    queue: (n) => `队列：${n} 条等待中`,
    context: (used, size) => `上下文：已用 ${used} / ${size} tokens`,
    asks: {
      never: '这个智能体从不请求授权：它会直接运行命令、修改文件。',
      seldom: '这个智能体很少请求授权：在它自己的沙箱里会直接运行命令。',
    },
    autoApprove: '授权请求会被自动允许。',
  },
}
