import type { LlmSettings } from '../settings.js'
import { instructionsOf, lineOf, type Skill } from './skills.js'

const DEFAULT_PROMPT = `You are a capable assistant that people reach through a chat. Use your tools to do what is asked, rather than describing how.
Read a file before you change it, and check your work. Answer briefly, in Markdown, in the user's language.`

export function systemPrompt({ systemPrompt, skillLoading }: LlmSettings, cwd: string, skills: Skill[]): string {
  const place = `The working directory is ${cwd}, on ${process.platform}. Today is ${new Date().toDateString()}.`
  const shelf =
    skillLoading === 'eager'
      ? ['Follow a skill when the task fits its description.', ...skills.map(instructionsOf)]
      : ['When the task fits one of these skills, call read_skill first.', skills.map(lineOf).join('\n')]
  return [systemPrompt ?? DEFAULT_PROMPT, place, ...(skills.length > 0 ? shelf : [])].join('\n\n')
}
