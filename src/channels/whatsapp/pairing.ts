// The two ways in which a phone learns of a new device.
import { randomBytes } from 'node:crypto'
import { type BinaryNode, buildAckStanza, type WASocket } from '@whiskeysockets/baileys'
import type { Operator } from '../messaging/connector.js'

const SECRET_FIELD = 3

export function offerQrCodes(socket: WASocket, operator: Operator): void {
  const { creds } = socket.authState
  let latest: string | undefined

  // The library keeps putting its first secret into every code.
  const show = (qr: string): void =>
    operator.show({ type: 'qr', content: qr.split(',').with(SECRET_FIELD, creds.advSecretKey).join(',') })

  socket.ev.on('connection.update', ({ qr }) => {
    if (!qr) return
    latest = qr
    show(qr)
  })

  // With this the server retires the secret. The library neither renews it nor acknowledges, and the scan then fails.
  socket.ws.on('CB:notification,type:companion_reg_refresh', (notification: BinaryNode) => {
    if (creds.account) return
    creds.advSecretKey = randomBytes(32).toString('base64')
    socket.sendNode(buildAckStanza(notification)).catch(socket.end)
    if (latest) show(latest)
  })
}

export function offerPairingCode(socket: WASocket, operator: Operator, phoneNumber: string): void {
  let asked = false
  // The first QR code is the sign that the server is ready.
  socket.ev.on('connection.update', ({ qr }) => {
    if (!qr || asked) return
    asked = true
    socket.requestPairingCode(phoneNumber).then((code) => operator.show({ type: 'pairing-code', code }), socket.end)
  })
}
