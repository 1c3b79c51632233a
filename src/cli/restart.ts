import { type CommonOptions, print } from './output.js'
import { ask } from './running.js'

export async function restart(name: string, options: CommonOptions & { force?: boolean }): Promise<void> {
  await ask(options, 'restart', name, options.force ?? false)
  print(`Restarted ${name}.`)
}
