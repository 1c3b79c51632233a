// The entry of the media pool's threads.
export { decrypt, encrypt } from './ciphers.js'
export { silkToWav } from './silk.js'
