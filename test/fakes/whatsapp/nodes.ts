// Stanzas and addresses.
import { jidDecode } from '@whiskeysockets/baileys'

export const SERVER = 's.whatsapp.net'

export const node = (tag, attrs = {}, content = undefined) => ({ tag, attrs, content })

export const userOf = (jid) => jidDecode(jid).user

export const withDevice = (jid, device) => (device ? jid.replace('@', `:${device}@`) : jid)
