// The operations that a channel may ask for on a browser's behalf. Their arguments come from that browser.
import * as z from 'zod'
import { GatewayError, messageOf } from '../../base/errors.js'
import { answerQuestion } from '../answers.js'
import type { Gateway } from '../gateway.js'
import { OPERATOR } from '../posting.js'
import { cancel } from '../steering.js'
import { changeAccess, giveDigits, logIn, offerPairingCode, retrySends } from './actions.js'
import { readConfig, saveConfig } from './config-form.js'
import { channels, conversations, metrics, transcript, usage } from './views.js'

const name = z.string().max(1024)
const key = z.union([name.refine((key) => key !== '__proto__'), z.int().min(0)])
const change = z.object({ path: z.array(key).min(1), value: z.json().optional() })
const answer = z.object({ questionId: name, optionId: name.optional(), text: z.string().optional() })

/** An operation that checks its arguments first. */
function taking<Args extends unknown[], Result>(
  shape: z.ZodType<Args>,
  operation: (gateway: Gateway, ...args: Args) => Result,
): (gateway: Gateway, ...args: Args) => Result {
  return (gateway, ...args) => {
    const checked = shape.safeParse(args)
    if (!checked.success) throw new GatewayError('USAGE', `Wrong arguments. ${z.prettifyError(checked.error)}`)
    return operation(gateway, ...checked.data)
  }
}

const CALLS = {
  status: (gateway: Gateway) => gateway.status(),
  restart: taking(z.tuple([name, z.boolean()]), (gateway, ...args) => gateway.restart(...args)),
  cancel: taking(z.tuple([name]), cancel),
  metrics,
  channels,
  conversations,
  transcript: taking(z.tuple([name]), transcript),
  usage: taking(z.tuple([z.int().min(0), z.int().min(60_000)]), usage),
  answer: taking(z.tuple([name, answer]), (gateway, chat, given) => answerQuestion(gateway, chat, OPERATOR, given)),
  offerPairingCode: taking(z.tuple([name]), offerPairingCode),
  changeAccess: taking(z.tuple([name, name.trim().min(1), z.enum(['allow', 'revoke'])]), changeAccess),
  retrySends: taking(z.tuple([name]), retrySends),
  logIn: taking(z.tuple([name]), logIn),
  giveDigits: taking(z.tuple([name, name.min(1)]), giveDigits),
  readConfig,
  saveConfig: taking(z.tuple([name, z.array(change)]), saveConfig),
}

export type DashboardCalls = typeof CALLS

/** No known secret leaves in the result, or in an error. */
export async function operate(gateway: Gateway, name: string, args: unknown): Promise<unknown> {
  if (!Object.hasOwn(CALLS, name)) throw new GatewayError('OPERATION_UNKNOWN', 'The dashboard has no such operation.')
  if (!Array.isArray(args)) throw new GatewayError('USAGE', 'The body must be a JSON list of arguments.')
  const { redactor } = gateway.services.secrets
  try {
    const result = await Reflect.apply(CALLS[name as keyof DashboardCalls], undefined, [gateway, ...args])
    return redactor.redactData(result ?? null)
  } catch (error) {
    const code = error instanceof GatewayError ? error.code : 'OPERATION_FAILED'
    throw new GatewayError(code, redactor.redact(messageOf(error)))
  }
}
