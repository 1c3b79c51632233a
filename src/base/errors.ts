/** A failure that a person can act on: the message says what happened, where, and what to do. */
export class GatewayError extends Error {
  readonly code: string

  constructor(code: string, message: string) {
    super(message)
    this.name = 'GatewayError'
    this.code = code
  }
}

/** An error as it crosses threads and sockets, where a thrown one would lose its code. */
export interface ErrorData {
  message: string
  /** Set for a `GatewayError`. Without it, the failure was not expected. */
  code?: string
  stack?: string
}

export function toErrorData(error: unknown): ErrorData {
  if (error instanceof GatewayError) return { code: error.code, message: error.message }
  return { message: messageOf(error), stack: error instanceof Error ? error.stack : undefined }
}

export function fromErrorData({ code, message, stack }: ErrorData): Error {
  return code ? new GatewayError(code, message) : Object.assign(new Error(message), stack && { stack })
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

/** The `code` of a system error such as `ENOENT`, or of a `GatewayError`. */
export const codeOf = (error: unknown): unknown => (error instanceof Error && 'code' in error ? error.code : undefined)
