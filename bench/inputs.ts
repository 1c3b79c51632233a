// Inputs that are new for each seed, so that nothing can be tuned to them.
import { createCipheriv, hash } from 'node:crypto'
import { range } from './measure.js'

export const SEED = process.env.SEED ?? String(Date.now())

const stream = createCipheriv('aes-256-ctr', hash('sha256', SEED, 'buffer'), Buffer.alloc(16))

export const bytes = (count) => stream.update(Buffer.alloc(count))
const below = (limit) => bytes(2).readUInt16BE() % limit
const word = () => String.fromCharCode(...bytes(2 + below(8)).map((byte) => 97 + (byte % 26)))
export const sentence = (words = 3 + below(12)) => range(words).map(word).join(' ')

const BLOCKS = [
  () => `## ${sentence(3)}`,
  () => `${sentence()} **${word()}** and \`${word()}\`, [${word()}](https://x.test/${word()}) 汉字 ${sentence(30)}.`,
  () =>
    range(4)
      .map(() => `- ${sentence()}`)
      .join('\n'),
  () =>
    `\`\`\`js\n${range(8)
      .map(() => `const ${word()} = ${below(999)}`)
      .join('\n')}\n\`\`\``,
  () =>
    `| a | b |\n|---|---|\n${range(3)
      .map(() => `| ${word()} | ${word()} |`)
      .join('\n')}`,
]

export function markdown(length) {
  let text = ''
  while (text.length < length) text += `${BLOCKS[below(BLOCKS.length)]()}\n\n`
  return text
}
