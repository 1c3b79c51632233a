/**
 * How each platform differs, as far as the suite must know. `start` gives its fake, and `longText` is more than one of
 * its messages holds. `passingFaults` are the kinds of `failSends` that an answer gets through, and `remedy` is what the
 * operator reads after `revoke`. With `idempotent` a repeated send is shown once; with `ownsItself` the linked account
 * is the owner.
 */
export const PLATFORMS = {
  telegram: {
    start: async (options) => (await import('../fakes/telegram.js')).startTelegram(options),
    longText: 5300,
    live: true,
    typing: true,
    buttons: true,
    passingFaults: ['server-error', 'rate-limit', 'bad-markup', 'lose-answer'],
    remedy: /BotFather/,
  },
  wechat: {
    start: async (options) => (await import('../fakes/wechat.js')).startWechat(options),
    longText: 5300,
    typing: true,
    idempotent: true,
    passingFaults: ['server-error', 'lose-answer'],
    remedy: /tia-gateway login chat/,
  },
  whatsapp: {
    start: async (options) => (await import('../fakes/whatsapp.js')).startWhatsapp(options),
    longText: 70_000,
    typing: true,
    idempotent: true,
    ownsItself: true,
    passingFaults: ['server-error', 'lose-answer'],
    remedy: /tia-gateway login chat/,
  },
  lark: {
    start: async (options) => (await import('../fakes/lark.js')).startLark(options),
    longText: 32_000,
    live: true,
    buttons: true,
    idempotent: true,
    passingFaults: ['server-error', 'rate-limit', 'bad-markup', 'lose-answer'],
    remedy: /appSecret/,
  },
}
