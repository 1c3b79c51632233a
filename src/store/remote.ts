import { methodsByName, type Remote } from '../actors/peer.js'
import type { Store, Tables } from './store.js'

/** The store as other threads see it. Each call is one transaction, and calls are carried out in the order made. */
export type RemoteStore = { [Name in keyof Tables]: Remote<Tables[Name]> }

export const remoteStore = (call: Store['call']): RemoteStore =>
  methodsByName((table) =>
    methodsByName<object>(
      (method) =>
        (...args: unknown[]) =>
          call(table as keyof Tables, method, args),
    ),
  )
