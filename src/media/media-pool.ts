import { createPool } from '../base/pool.js'

export const inMediaPool = createPool<typeof import('./media-worker.js')>(new URL('./media-worker.js', import.meta.url))
