const ADDRESSES = new Map([
  ['feishu', 'https://open.feishu.cn'],
  ['lark', 'https://open.larksuite.com'],
])

export const addressOf = (domain: string): string => ADDRESSES.get(domain) ?? domain
