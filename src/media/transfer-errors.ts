type Failure = { type: 'retry' | 'refused' | 'too-large' } | { type: 'rate-limited'; retryAfterMs: number }

/** Its `failure` is one of a connector's. Its message holds no path or query of a URL, where tokens travel. */
export class TransferError extends Error {
  readonly failure: Failure
  /** The HTTP status, if that is what went wrong. */
  readonly status?: number

  constructor(failure: Failure, message: string, status?: number) {
    super(message)
    this.name = 'TransferError'
    this.failure = failure
    this.status = status
  }
}

export const tooLarge = (maxBytes: number): TransferError =>
  new TransferError({ type: 'too-large' }, `The file has more than ${maxBytes} bytes.`)

export const damaged = (): TransferError =>
  new TransferError({ type: 'refused' }, 'The file is damaged, or its key does not fit.')

const USUAL_WAIT_SECONDS = 10

export function statusError(status: number, retryAfter?: string): TransferError {
  const sorted = (failure: Failure): TransferError =>
    new TransferError(failure, `The file server answered with HTTP ${status}.`, status)
  if (status === 413) return sorted({ type: 'too-large' })
  if (status === 429)
    return sorted({ type: 'rate-limited', retryAfterMs: (Number(retryAfter) || USUAL_WAIT_SECONDS) * 1000 })
  return sorted({ type: status >= 400 && status < 500 && status !== 408 ? 'refused' : 'retry' })
}
