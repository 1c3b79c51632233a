import t from 'tap'
import { Gateway } from '../../support/gateway.js'

t.test('/metrics is Prometheus text, behind the token', async (t) => {
  const gateway = await Gateway.start(t)
  await gateway.http.ask('a"b', 'end {"stopReason":"end_turn","usage":{"totalTokens":42}}')
  t.equal((await gateway.http.request('GET', '/metrics', undefined, {})).status, 401)
  const { body, headers } = await gateway.http.request('GET', '/metrics')
  t.match(headers['content-type'], /^text\/plain; version=0\.0\.4/)
  t.match(body, 'tia_gateway_tokens_total{outcome="completed"} 42\n')
  t.match(body, 'tia_gateway_actor_up{actor="session/http:a\\"b"} 1\n')
  const isMalformed = (line) => !/^(# (HELP|TYPE) .+|\w+(\{.+\})? [\d.]+)$/.test(line)
  t.same(body.trimEnd().split('\n').filter(isMalformed), [])
  t.equal((await gateway.http.request('POST', '/dashboard/status', [])).status, 404, 'no page, no dashboard')
})
