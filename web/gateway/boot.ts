interface Boot {
  channelId: string
  title: string
  chatPath: string
  ssePath: string
  sessionsPath: string
  requiresToken: boolean
}

/** It comes in an attribute, as the content security policy allows no inline script. */
export const boot: Boot = JSON.parse(document.body.dataset.boot ?? '{}')

Object.assign(window, { __TIA_GATEWAY_BOOT__: boot })
