// QR codes, and the person who scans them.
import { randomUUID } from 'node:crypto'

const MAX_MISSES = 3

export function createLogin(world, owner) {
  const codes = []
  const heldPolls = new Set()
  const waitForCode = () => world.until(() => (codes.at(-1)?.used ? undefined : codes.at(-1)))

  function confirm(code, { user, confirmed }) {
    const { bot } = world
    if (!bot.revoked && bot.owner === user && code.listedTokens.includes(bot.token))
      return { status: 'binded_redirect' }
    const { id, token } = world.bind(user)
    world.addresses.current = code.address
    const account = { bot_token: token, ilink_bot_id: id, ilink_user_id: user, baseurl: code.address }
    return { status: 'confirmed', ...account, ...confirmed }
  }

  /** Yields each status that follows a scan, and is given the query of the poll after it. */
  function* afterScan(code, scan) {
    if (scan.elsewhere) {
      code.address = world.addresses.second
      yield { status: 'scaned_but_redirect', redirect_host: new URL(code.address).host }
    }
    let query = yield { status: 'scaned' }
    if (scan.digits) {
      for (let misses = 0; query.verify_code !== scan.digits; query = yield { status: scan.digitsStatus }) {
        if (query.verify_code && ++misses === MAX_MISSES) return { status: 'verify_code_blocked' }
      }
      query = yield { status: 'scaned' }
    }
    world.demand(!query.verify_code, 'digits sent when none are asked for')
    return confirm(code, scan)
  }

  world.events.on('change', () => {
    for (const poll of heldPolls) {
      const { call, code } = poll
      if (call.open && !code.used) continue
      heldPolls.delete(poll)
      if (call.open) call.answer(code.statuses?.next(call.query).value ?? { status: 'expired' })
    }
  })

  async function useCode(statusesOf) {
    const code = await waitForCode()
    Object.assign(code, { used: true, statuses: statusesOf(code) })
    world.changed()
    return code.content
  }

  return {
    endpoints: {
      get_bot_qrcode(call) {
        const listedTokens = call.body.local_token_list
        world.demand(call.query.bot_type === '3', 'a QR request without bot_type=3')
        world.demand(listedTokens?.length <= 10, 'a bad local_token_list')
        const content = `${call.address}/scan/${randomUUID()}`
        const code = { handle: `${randomUUID()}+/=`, content, address: call.address, listedTokens }
        codes.push(code)
        call.answer({ ret: 0, qrcode: code.handle, qrcode_img_content: content })
      },
      get_qrcode_status(call) {
        const code = codes.find(({ handle }) => handle === call.query.qrcode)
        const known = world.demand(code?.address === call.address, 'a status poll for a code that is not known here')
        if (known) heldPolls.add({ call, code })
        else call.answer({ status: 'expired' })
      },
    },

    /** Each waits for a fresh code, and resolves with what its picture holds. */
    phone: {
      /**
       * `digits` are what the phone then shows, `elsewhere` puts the account in the second data centre, and
       * `confirmed` goes over the fields of the last status.
       */
      scan: (how) => useCode((code) => afterScan(code, { user: owner, digitsStatus: 'need_verifycode', ...how })),
      expire: () => useCode(() => undefined),
    },
  }
}
