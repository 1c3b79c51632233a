import type { ToolStatus } from '../turn-events.js'
import { amountOf, spanOf } from './figures.js'
import { llmEn } from './llm.js'
import { schedulesEn } from './schedules.js'

const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? '' : 's'}`

const duration = (ms: number): string => spanOf(ms, [' s', ' min', ' h'])

export const en = {
  waiting: {
    queued: (ahead: number) =>
      `Queued, with ${ahead} ahead of it. /cancel stops the running turn; /clear drops the queue.`,
    noRoom: 'All agent sessions are busy. Your message runs as soon as one is free.',
    download: (agent: string) => `Starting ${agent} with npx. The first time, its download can take a few minutes.`,
    hostAway: (host: string, agent: string) =>
      `The host ${host} is away, or does not offer ${agent}. Your message runs when it is back; /cancel drops it.`,
    hostFull: (host: string) =>
      `The host ${host} runs as many agents as it may. Your message runs when there is room; /cancel drops it.`,
    noHost: (agent: string) =>
      `No host that offers ${agent} is online. Your message runs when one is; /cancel drops it.`,
    oldProcess:
      'The agent did not stop when asked. Your message runs once its process has ended, within about a minute.',
    late: (ms: number) =>
      `Picked up ${duration(ms)} late, because the gateway was away. Working on it now; /cancel stops it.`,
    rateLimit: (ms: number) => `That is a lot at once. Your messages wait, and the next runs in ${duration(ms)}.`,
    steered: 'Added to the running turn.',
    atTerminal:
      "The agent is asking a question at its own terminal, on the gateway's machine. Answer it there, or send /cancel.",
    silence: (ms: number) => `No sign from the agent for ${duration(ms)}. Keep waiting, or send /cancel.`,
  },

  turn: {
    cancelled: '[cancelled]',
    refused: '[agent refused to continue]',
    truncated: '[the agent stopped at its limit: ask it to continue]',
    empty: 'The agent finished without saying anything. Send /retry, or say it another way.',
    cut: 'This turn was interrupted, and was not run again because it may have changed files. Send /retry to run it again.',
    failed: (cause: string) => `Agent error: ${cause}`,
    tryAgain: 'Send /retry to try again.',
    needsLogin: (agent: string) => `Log in to ${agent} on the gateway's machine, or set its API key; then send /retry.`,
    timedOut: (ms: number) => `The agent gave no sign for ${duration(ms)}, so the turn was stopped.`,
    tooLong: 'The answer passed 64 MiB, or its files and tool output 256 MiB, so the turn was stopped.',
    tooMuchUnprompted:
      'The agent has put out more than 64 MiB of text, or 256 MiB of files, since its last turn. The rest is dropped until you write again.',
    overBudget: (resetsInMs: number) =>
      `Your daily budget is spent, so this was not run. It resets at midnight, in ${duration(resetsInMs)}.`,
    keepsCrashing: 'This conversation keeps crashing, so the message was not run. Send /new, then send it again.',
    sessionLost: (id: string, cause: string) =>
      `The agent could not bring back session ${id} (${cause}), so it starts afresh, without the earlier context.`,
  },

  approval: {
    ask: (title: string) => `The agent asks for permission: ${title}`,
    once: 'Allow once',
    always: 'Always allow this here',
    deny: 'Deny',
    yes: 'Yes',
    no: 'No',
    allowed: 'Allowed.',
    allowedAlways: 'Allowed, and the same will not be asked again in this conversation.',
    denied: 'Denied.',
    timedOut: 'Nobody answered in time, so it was denied.',
    answered: (words: string) => `Answered: ${words}`,
    unanswered: 'Nobody answered in time, so the agent goes on without.',
    withdrawn: 'No longer needed.',
    nothingOpen: 'No request is waiting for that answer.',
    notOffered: 'The waiting request does not offer that. Reply with one of its numbers.',
    tooEarly: 'That was written before the waiting request was shown. Read it, and answer again.',
    notYours: 'Only an owner, or whoever started this turn if admitted by name, can answer.',
    betweenTurns: (title: string) => `The agent asked for permission between turns, and was denied: ${title}`,
  },

  commands: {
    summaries: {
      cancel: 'Stop the running turn',
      status: 'Show the agent, its session and the queue',
      queue: 'Show the waiting messages',
      clear: 'Drop the waiting messages',
      approve: 'Allow what the agent asks for',
      deny: 'Refuse what the agent asks for',
      usage: 'Show tokens and cost',
      schedule: 'Run a prompt later, or again and again',
      compact: 'Have the agent shorten its context',
      model: 'Show or change the model',
      think: 'Show or change how hard the agent thinks',
      mode: "Show or change the agent's mode",
      agent: 'Show or change the agent',
      cd: "Change the agent's directory",
      'msg-start': 'Start collecting text and files for one prompt',
      'msg-end': 'Send what was collected',
      'msg-cancel': 'Drop what was collected',
      'file-send': "Send a file from the agent's directory",
      'file-list': 'List the files that this chat has sent',
      'file-clear': 'Delete the files that this chat has sent',
      'file-upload-start': 'Save files without prompting the agent',
      'file-upload-end': 'List the saved files, and stop saving',
      show: "Show or hide the agent's thinking and tool calls",
      pair: 'Get in with a one-time code',
      help: 'List the commands',
      new: 'Start a fresh session',
      list: "List the agent's sessions",
      attach: 'Continue another session',
      retry: 'Run an interrupted prompt, or the last one, again',
    },
    usage: (form: string) => `Usage: ${form}`,
    helpFooter: 'Any other /word goes to the agent, and //name sends it /name.',
    agentCommands: "The agent's own commands:",
    stopping: 'Stopping the running turn.',
    nothingRunning: 'Nothing is running.',
    nothingWaiting: 'No messages are waiting.',
    waiting: (n: number) => `${count(n, 'message')} waiting:`,
    andMore: (n: number) => `... and ${n} more`,
    cleared: (n: number) => `Dropped ${count(n, 'waiting message')}.`,
    dropped: 'Dropped by /clear before it ran.',
    fresh: 'Started a fresh session for this chat. /list and /attach lead back to earlier ones.',
    sessions: 'ACP sessions:',
    updated: (moment: string) => `updated ${moment}`,
    cwd: (path: string) => `cwd ${path}`,
    sessionHints: 'Use /attach with a session id or its number to continue it.\nUse /new to start a fresh session.',
    noSessions: 'No ACP sessions found.',
    attached: (id: string) => `Attached this chat to ACP session ${id}.`,
    noSuchSession: (id: string) => `There is no session "${id}" that you can attach. /list shows those that you can.`,
    showing: (thoughts: boolean, tools: boolean) =>
      `Thoughts are ${thoughts ? 'shown' : 'hidden'}; tool calls are ${tools ? 'shown' : 'hidden'}.`,
    admitted: {
      owner: 'You are paired, as an owner. Send your agent a message, or /help.',
      member: 'You are paired. Send the agent a message, or /help.',
      guest: 'That code is not valid. You can talk to the agent all the same, as a guest.',
    },
    ownersOnly: 'Only an owner can change that.',
    noOption: {
      model: 'This agent offers no choice of model.',
      mode: 'This agent has no modes.',
      thought_level: 'This agent offers no thinking levels for its current model.',
    },
    noSuchChoice: (typed: string) => `There is no "${typed}". Choose from:`,
    noSuchDirectory: (path: string) => `${path} is not a directory that the agent can work in.`,
    sessionThere: (earlier: boolean): string =>
      earlier ? 'The next message continues the earlier session there.' : 'The next message starts a fresh session.',
    collecting: {
      message: 'Collecting. Send text and files, then /msg-end to send them as one prompt, or /msg-cancel.',
      files: 'Saving files without prompting the agent. Send /file-upload-end when you are done.',
    },
    notCollecting: {
      message: 'Nothing is being collected. /msg-start begins.',
      files: 'No upload is under way. /file-upload-start begins one.',
    },
    collected: (n: number) => `Got it (${n} so far).`,
    collectionFull: (max: number) => `That was not added: a collection holds ${max} messages at most.`,
    collectionDropped: (n: number) => `Dropped ${count(n, 'collected message')}.`,
    nothingToRetry: 'There is nothing to retry.',
  },

  files: {
    lost: {
      'too-large': (name: string) => `${name} is too large, so the agent does not get it.`,
      unavailable: (name: string) => `${name} could not be fetched: it has expired, or arrived damaged. Send it again.`,
      expired: (name: string) => `${name} is no longer kept, so the agent does not get it. Send it again.`,
    },
    notTranscribed: (cause: string) =>
      `The voice message could not be transcribed (${cause}), so the agent gets it as a file.`,
    transcription: {
      unreachable: 'the service could not be reached, or took too long',
      answered: (status: number) => `the service answered ${status}`,
      unreadable: "the service's answer could not be read",
      noWords: 'no words were heard',
    },
    notSent: (cause: string) => `Not sent: ${cause}`,
    refused: {
      missing: (path: string) => `There is no file ${path}.`,
      outside: (path: string) => `${path} is not in the agent's directory, or among the files of this chat.`,
      denied: (path: string) => `The policy does not let ${path} be read.`,
      tooLarge: (path: string, limit: string) =>
        `${path} is larger than ${limit}, the limit set by gateway.maxFileBytes.`,
    },
    tooLargeToSend: (name: string) => `${name} is too large for this chat, so it was not sent.`,
    cannotSend: (name: string) => `${name} could not be sent to this chat.`,
    restInFile: 'The whole answer is in the file that follows.',
    none: 'No files are kept for this chat.',
    kept: (n: number) => `${count(n, 'file')}:`,
    cleared: (n: number) => `Deleted ${count(n, 'file')}.`,
  },

  usage: {
    amount: amountOf,
    here: (turns: number, amount: string) => `This session: ${count(turns, 'turn')}, ${amount}`,
    today: (amount: string) => `You, today: ${amount}`,
    budget: (amount: string, resetsInMs: number) =>
      `Daily budget: ${amount}; it resets at midnight, in ${duration(resetsInMs)}`,
  },

  schedules: schedulesEn,
  llm: llmEn,

  delivery: {
    thinking: '[Thinking]',
    tool: (title: string, status: ToolStatus) => `[Tool] ${title} (${status})`,
    working: (ms: number) => `Working for ${duration(ms)}`,
    doing: (what: string) => `Now: ${what}`,
    done: 'Done.',
    pickNumber: 'Reply with the number.',
    pickOrWrite: 'Reply with a number, or in your own words.',
    moreLines: (n: number) => `... and ${count(n, 'more line')}`,
    held: '(There is more. Send any message to get the rest.)',
    givenUp:
      'This chat keeps refusing one reply, so it is no longer tried. The operator can read it with "tia-gateway history".',
    queueFull: 'Too many messages are waiting already, so this one was not taken. Send /clear to drop them.',
    parked: 'A reply could not be delivered. It is kept, and will be tried again at your next message.',
  },

  status: {
    agent: (label: string, cwd: string) => `Agent: ${label}, in ${cwd}`,
    session: (id: string, open: boolean) =>
      `Session: ${id} (${open ? 'connected' : 'closed; the next message opens it'})`,
    noSession: 'Session: none yet; the next message opens one',
    idle: 'Turn: none running',
    running: (ms: number) => `Turn: running for ${duration(ms)}`,
    asking: 'Turn: waiting for your answer',
    queue: (n: number) => `Queue: ${n} waiting`,
    context: (used: number, size: number) => `Context: ${used} of ${size} tokens used`,
    asks: {
      never: 'This agent never asks for permission: it runs commands and changes files unasked.',
      seldom: 'This agent seldom asks for permission: inside its own sandbox it runs commands unasked.',
    },
    autoApprove: 'Permission requests are allowed without asking.',
  },
}
