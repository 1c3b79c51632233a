// What the page itself says. The gateway's own lines are in src/chat/phrases.
import { useSyncExternalStore } from 'react'
import type { Language } from '../src/chat/phrases/index.js'
import { preferences } from './preferences.js'

const en = {
  signIn: {
    title: 'Enter the access token',
    hint: 'It is in the link that this command prints:',
    token: 'Access token',
    wrong: 'The gateway did not accept that token.',
    unreachable: 'The gateway cannot be reached. Is it running?',
    submit: 'Continue',
  },
  sessions: {
    title: 'Sessions',
    create: 'New session',
    none: 'Your sessions will be listed here.',
    remove: (label: string) => `Delete draft: ${label}`,
    rename: 'Rename',
    name: 'Name of the session',
    dashboard: 'Dashboard',
    toggle: 'Show or hide the sessions',
    switchTheme: 'Switch between light and dark',
    otherLanguage: '中文',
  },
  chat: {
    title: 'Conversation',
    welcome: 'What shall we work on?',
    welcomeHint: 'Describe a task, drop in a file, or type / for commands.',
    loading: 'Loading…',
    earlier: (count: number) => `Show earlier messages (${count})`,
    latest: 'Go to the latest message',
    working: 'Working…',
    offline: 'The gateway cannot be reached. Reconnecting…',
    stopped: 'Stopped',
    thinking: 'Thinking',
    plan: 'Plan',
    copy: 'Copy',
    copied: 'Copied',
    image: 'Image',
    download: (name: string) => `Download ${name}`,
    queued: 'Queued',
    unsent: 'Sending',
    refused: 'Not sent',
    discard: 'Discard',
  },
  tool: { running: 'Running', asking: 'Waiting for you', done: 'Done', failed: 'Failed', denied: 'Denied' },
  approval: { title: 'The agent asks for permission', once: 'Allow once', always: 'Always', deny: 'Deny' },
  inquiry: {
    title: 'The agent asks',
    hint: 'Or answer in your own words below.',
    onlyWords: 'Write your answer below.',
  },
  pickers: { agent: 'Agent', model: 'Model', mode: 'Mode', thought_level: 'Thinking', load: 'Model and mode…' },
  composer: {
    message: 'Message',
    placeholderWhileAsked: 'Your answer',
    placeholder: 'Message the agent',
    placeholderWhileBusy: 'Queue another message',
    send: 'Send',
    stop: 'Stop',
    attach: 'Attach files',
    detach: (name: string) => `Remove ${name}`,
    tooMuch: (files: number, megabytes: number) => `A message can carry ${files} files and ${megabytes} MB at most.`,
    unreadable: 'That cannot be read as a file.',
    commands: 'Commands',
  },
}

export type Words = typeof en

const zh: Words = {
  signIn: {
    title: '请输入访问令牌',
    hint: '令牌在这条命令输出的链接里：',
    token: '访问令牌',
    wrong: '网关不接受这个令牌。',
    unreachable: '无法连接网关，请确认它正在运行。',
    submit: '继续',
  },
  sessions: {
    title: '会话',
    create: '新会话',
    none: '你的会话会列在这里。',
    remove: (label) => `删除草稿：${label}`,
    rename: '重命名',
    name: '会话名称',
    dashboard: '控制台',
    toggle: '显示或隐藏会话列表',
    switchTheme: '切换浅色或深色',
    otherLanguage: 'English',
  },
  chat: {
    title: '对话',
    welcome: '今天想做点什么？',
    welcomeHint: '描述任务、拖入文件，或输入 / 查看命令。',
    loading: '正在加载…',
    earlier: (count) => `显示更早的消息（${count}）`,
    latest: '回到最新消息',
    working: '正在处理…',
    offline: '无法连接网关，正在重连…',
    stopped: '已停止',
    thinking: '思考过程',
    plan: '计划',
    copy: '复制',
    copied: '已复制',
    image: '图片',
    download: (name) => `下载 ${name}`,
    queued: '排队中',
    unsent: '发送中',
    refused: '未发送',
    discard: '丢弃',
  },
  tool: { running: '运行中', asking: '等你确认', done: '完成', failed: '失败', denied: '已拒绝' },
  approval: { title: '智能体请求许可', once: '允许一次', always: '始终允许', deny: '拒绝' },
  inquiry: { title: '智能体提问', hint: '也可以在下方用自己的话回答。', onlyWords: '请在下方写下你的回答。' },
  pickers: { agent: '智能体', model: '模型', mode: '模式', thought_level: '思考', load: '模型与模式…' },
  composer: {
    message: '消息',
    placeholderWhileAsked: '你的回答',
    placeholder: '给智能体发消息',
    placeholderWhileBusy: '再发一条，排队等候',
    send: '发送',
    stop: '停止',
    attach: '添加文件',
    detach: (name) => `移除 ${name}`,
    tooMuch: (files, megabytes) => `一条消息最多带 ${files} 个文件，共 ${megabytes} MB。`,
    unreadable: '无法读取这个文件。',
    commands: '命令',
  },
}

const currentLanguage = (): Language =>
  preferences.get().language ?? (navigator.language.startsWith('zh') ? 'zh' : 'en')

export const useLanguage = (): Language => useSyncExternalStore(preferences.subscribe, currentLanguage)
export const useWords = (): Words => (useLanguage() === 'zh' ? zh : en)
