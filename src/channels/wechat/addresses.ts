import { PlatformError } from '../messaging/connector.js'

const TENCENT_HOST = /(^|\.)(weixin\.qq\.com|wechat\.com)$/

/** An address that the server named. Our token will go there, so it must be Tencent's or on the configured host. */
export function trustedAddress(address: string, apiBaseUrl: string): string {
  const configured = new URL(apiBaseUrl)
  const url = URL.parse(address)
  const isConfigured = url?.protocol === configured.protocol && url.hostname === configured.hostname
  const isTencents = url?.protocol === 'https:' && TENCENT_HOST.test(url.hostname)
  if (isConfigured || isTencents) return address
  throw new PlatformError(
    { type: 'needs-operator' },
    `WeChat's login points to ${url?.origin ?? 'an invalid address'}, which is neither Tencent's nor on the host of ` +
      '"apiBaseUrl". If you trust it, set "apiBaseUrl" to it and log in again.',
  )
}
