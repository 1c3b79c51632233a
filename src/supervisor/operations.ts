import type { Store } from '../store/store.js'
import type { Gateway } from './gateway.js'
import { clean } from './housekeeping.js'
import { checkReachable, mediaFor, post } from './posting.js'
import { cancel, startChannel, stopChannel } from './steering.js'
import type { SeatRequest } from './terminals.js'

/** All that an operator can ask of a running gateway. Each takes the gateway, and then plain data. */
const OPERATIONS = {
  status: (gateway: Gateway) => gateway.status(),
  restart: (gateway: Gateway, name: string, force?: boolean) => gateway.restart(name, force),
  reload: (gateway: Gateway) => gateway.reload(),
  clean: (gateway: Gateway) => clean(gateway.services),
  startChannel,
  stopChannel,
  cancel,
  links: (gateway: Gateway) => gateway.links(),
  store: (gateway: Gateway, ...call: Parameters<Store['call']>) => gateway.services.store.call(...call),
  mediaFor,
  post,
  takeSeat(gateway: Gateway, request: SeatRequest) {
    if (typeof request.target === 'string') checkReachable(gateway, request.target)
    return gateway.terminals.join(request)
  },
  leaveSeat: (gateway: Gateway, seat: string) => gateway.terminals.leave(seat),
}

export type ControlApi = {
  [Name in keyof typeof OPERATIONS]: (typeof OPERATIONS)[Name] extends (
    gateway: Gateway,
    ...args: infer Args
  ) => infer Result
    ? (...args: Args) => Result
    : never
}

export const operationsOf = (gateway: Gateway): ControlApi =>
  Object.fromEntries(
    Object.entries(OPERATIONS).map(([name, operation]) => [
      name,
      (operation as (gateway: Gateway) => unknown).bind(undefined, gateway),
    ]),
  ) as unknown as ControlApi
