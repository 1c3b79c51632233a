export const llmEn = {
  busy: (seconds: number) => `The model is busy. Trying again in ${seconds} s.`,
  outOfSteps: (steps: number) => `The model has used the ${steps} steps that maxIterations allows a turn.`,
  noServer: (name: string) => `The MCP server "${name}" is not available. The gateway's log says why.`,
  compacted: 'The conversation has been compacted.',
  nothingToCompact: 'There is nothing to compact yet.',
  noSummary: 'The model wrote no summary, so the conversation is as it was.',
  silent: (seconds: number) =>
    `The model sent nothing for ${seconds} s. If it needs longer, raise the agent's timeout.`,
  cut: (host: string) => `The answer from ${host} broke off.`,
  unreachable: (host: string) => `${host} could not be reached. Check baseUrl and the network.`,
  answered: (host: string, status: number, advice?: string) =>
    `${host} answered ${status}${advice ? `: ${advice}` : '.'}`,
  checkKey: "check the agent's apiKey.",
  checkModel: "check the model's name and baseUrl.",
  limited: (seconds: number) => `a rate limit or a quota is used up.${seconds ? ` It asks to wait ${seconds} s.` : ''}`,
  tooLong: 'this is more than the model can read. Send less, or /new.',
}

export const llmZh: typeof llmEn = {
  busy: (seconds) => `模型正忙，${seconds} 秒后重试。`,
  outOfSteps: (steps) => `模型已用完 maxIterations 允许每次任务使用的 ${steps} 步。`,
  noServer: (name) => `MCP 服务器 "${name}" 不可用，原因见网关日志。`,
  compacted: '对话已压缩。',
  nothingToCompact: '还没有可以压缩的内容。',
  noSummary: '模型没有写出摘要，对话保持原样。',
  silent: (seconds) => `模型 ${seconds} 秒没有任何输出。如果它需要更久，请调大智能体的 timeout。`,
  cut: (host) => `来自 ${host} 的回复中断了。`,
  unreachable: (host) => `无法连接 ${host}。请检查 baseUrl 和网络。`,
  answered: (host, status, advice) => `${host} 返回了 ${status}${advice ? `：${advice}` : '。'}`,
  checkKey: '请检查智能体的 apiKey。',
  checkModel: '请检查模型名称和 baseUrl。',
  limited: (seconds) => `已达到频率限制，或额度已用完。${seconds ? `对方要求等待 ${seconds} 秒。` : ''}`,
  tooLong: '内容超出了模型能读的长度。请少发一些，或发送 /new。',
}
