import { launchDirectory } from '../../config/directories.js'
import { ConfigDraft } from '../../config/editing.js'
import type { RunOptions } from '../run.js'
import { hasAgent, written } from './draft-parts.js'

/** For the bare command: asks only if the config and the flags together are not enough to run. */
export async function onboardIfNeeded(options: RunOptions): Promise<void> {
  const draft = ConfigDraft.open(launchDirectory(), options.config)
  const complete = (options.agent || hasAgent(draft)) && (options.web || written(draft).channels.length > 0)
  if (!complete) await (await import('./onboard.js')).onboard(options, true)
}
