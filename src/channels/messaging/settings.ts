import * as z from 'zod'
import { MINUTE, SECOND } from '../../base/time.js'
import { flag, type SettingsOf, text, wholeNumber } from '../../config/fields.js'

/** What model APIs take for one picture. */
const MAX_INLINE_BYTES = 5 * 2 ** 20

/** A number too large to be exact would admit someone else. */
const userId = z.union([text(), z.int().transform(String)], 'must be a user id; put a long number in quotes')

/** The keys that all messaging channels have. */
export const messagingSettings = () => ({
  allowFrom: z
    .preprocess((value: string | number | (string | number)[]) => [value].flat(), z.array(userId))
    .default([])
    .describe('The user ids that are admitted; "*" admits all.'),
  ownerUserId: userId
    .refine((id) => id !== '*', 'cannot be "*"')
    .optional()
    .describe('The owner. Default: the first of allowFrom, or whoever pairs.'),
  groupRequireMention: flag().default(true).describe('In a group, answers only when addressed.'),
  mergeDebounceMs: wholeNumber().default(700).describe('Messages this close together become one prompt. 0 for never.'),
  maxMergeMessages: wholeNumber(1, 100).default(10).describe('The most messages in one prompt.'),
  progressUpdates: flag().default(true).describe('Shows progress during a long turn.'),
  progressIntervalMs: wholeNumber(1)
    .default(45 * SECOND)
    .describe('How often, where the platform cannot edit a message.'),
  notifyFailures: flag().default(true).describe('Tells the chat when a turn fails.'),
  rateLimitMax: wholeNumber().default(20).describe('Turns for one sender in a window; the rest wait.'),
  rateLimitWindowMs: wholeNumber(1).default(MINUTE).describe('The length of that window.'),
  maxDeliveryAttempts: wholeNumber(1).default(3).describe('Tries before a reply is parked.'),
  deliveryParkTimeoutMs: wholeNumber(1)
    .default(10 * MINUTE)
    .describe('When a parked reply is tried again.'),
  channelCommandPrefix: z.string().trim().default('#').describe('Counts as / before a command. Empty for none.'),
  aiPrefix: z.string().max(200).default('').describe('Text put before each answer.'),
  preserveMarkdown: flag().default(true).describe('Keeps formatting. Off, answers are plain text.'),
  steerWhileBusy: flag().default(false).describe('A message joins the running turn where the agent can take it.'),
  inlineImages: flag().default(true).describe('Gives pictures to the agent whole, not only as paths.'),
  maxInlineImageBytes: wholeNumber().default(MAX_INLINE_BYTES).describe('The largest picture that is given whole.'),
  autoLogin: flag().default(true).describe('In a terminal, shows a QR code when the login is missing.'),
  forceLogin: flag().default(false).describe('Asks for a new login at every start in a terminal.'),
  proxy: text().optional().describe('An HTTP or SOCKS proxy. Default: the usual variables.'),
})

export type MessagingSettings = SettingsOf<typeof messagingSettings>
