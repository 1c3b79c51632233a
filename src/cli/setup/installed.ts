import which from 'which'
import { PRESETS } from '../../protocols/acp/presets.js'

export interface PresetOffer {
  id: string
  label: string
  installed: boolean
}

/** Installed ones first. A preset is named after the agent's own program, for which an adapter is fetched if need be. */
export function presetOffers(): PresetOffer[] {
  const offers = Object.entries(PRESETS).map(([id, { label, command }]) => ({
    id,
    label,
    installed: [command, id].some((program) => which.sync(program, { nothrow: true })),
  }))
  return offers.sort((a, b) => Number(b.installed) - Number(a.installed))
}
