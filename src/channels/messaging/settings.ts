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
    .default([]),
  ownerUserId: userId.refine((id) => id !== '*', 'cannot be "*"').optional(),
  groupRequireMention: flag().default(true),
  mergeDebounceMs: wholeNumber().default(700),
  maxMergeMessages: wholeNumber(1, 100).default(10),
  progressUpdates: flag().default(true),
  progressIntervalMs: wholeNumber(1).default(45 * SECOND),
  notifyFailures: flag().default(true),
  rateLimitMax: wholeNumber().default(20),
  rateLimitWindowMs: wholeNumber(1).default(MINUTE),
  maxDeliveryAttempts: wholeNumber(1).default(3),
  deliveryParkTimeoutMs: wholeNumber(1).default(10 * MINUTE),
  channelCommandPrefix: z.string().trim().default('#'),
  aiPrefix: z.string().max(200).default(''),
  preserveMarkdown: flag().default(true),
  steerWhileBusy: flag().default(false),
  inlineImages: flag().default(true),
  maxInlineImageBytes: wholeNumber().default(MAX_INLINE_BYTES),
  autoLogin: flag().default(true),
  forceLogin: flag().default(false),
  proxy: text().optional(),
})

export type MessagingSettings = SettingsOf<typeof messagingSettings>
