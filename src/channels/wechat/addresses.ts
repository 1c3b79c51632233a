import { PlatformError } from '../messaging/connector.js'

const TENCENT_HOST = /(^|\.)(weixin\.qq\.com|wechat\.com)$/

/** Whether `url` is Tencent's, or on the host of an address from the config. */
export function isTrusted({ protocol, hostname }: URL, configuredUrl: string): boolean {
  const configured = new URL(configuredUrl)
  const isConfigured = protocol === configured.protocol && hostname === configured.hostname
  return isConfigured || (protocol === 'https:' && TENCENT_HOST.test(hostname))
}

/** An address that the server named. Our token will go there, so it must be Tencent's or on the configured host. */
export function trustedAddress(address: string, apiBaseUrl: string): string {
  const url = URL.parse(address)
  if (url && isTrusted(url, apiBaseUrl)) return address
  throw new PlatformError(
    { type: 'needs-operator' },
    `WeChat's login points to ${url?.origin ?? 'an invalid address'}, which is neither Tencent's nor on the host of ` +
      '"apiBaseUrl". If you trust it, set "apiBaseUrl" to it and log in again.',
  )
}
