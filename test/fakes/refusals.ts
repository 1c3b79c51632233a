/** What a fake's method throws to answer with an error. `code` and `parameters` are the platform's own. */
export class Refusal extends Error {
  constructor(code, description, parameters = undefined) {
    super(description)
    this.code = code
    this.parameters = parameters
  }
}

/** A refusal that a correct client never gets. It is recorded in `violations`. */
export class Violation extends Refusal {}
