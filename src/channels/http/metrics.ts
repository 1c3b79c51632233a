import type { FastifyInstance } from 'fastify'
import type { Metrics } from '../../chat/reports.js'
import type { ChannelContext } from '../contract.js'

type Sample = [labels: string, value: number | undefined]

const label = (name: string, value: string): string =>
  `{${name}="${value.replace(/[\\"]/g, '\\$&').replaceAll('\n', '\\n')}"}`

function family(name: string, help: string, samples: Sample[]): string {
  const id = `tia_gateway_${name}`
  const lines = samples.flatMap(([labels, value]) => (value === undefined ? [] : `${id}${labels} ${value}\n`))
  return `# HELP ${id} ${help}\n# TYPE ${id} ${name.endsWith('_total') ? 'counter' : 'gauge'}\n${lines.join('')}`
}

function inPrometheusText({ actors, turns, outbox, agentProcesses, startedAt }: Metrics): string {
  const byActor = (read: (actor: Metrics['actors'][number]) => number | undefined): Sample[] =>
    actors.map((actor) => [label('actor', actor.name), read(actor)])
  const byOutcome = (read: (totals: Metrics['turns'][number]) => number): Sample[] =>
    turns.map((totals) => [label('outcome', totals.outcome), read(totals)])
  const families: Record<string, [help: string, samples: Sample[]]> = {
    start_time_seconds: ['When the gateway started.', [['', Date.parse(startedAt) / 1000]]],
    outbox_depth: ['Replies and sends that are not delivered yet.', [['', outbox]]],
    agent_processes: ['Agent processes that are running.', [['', agentProcesses]]],
    actor_up: ['1 if the actor is running.', byActor(({ state }) => Number(state === 'running'))],
    actor_restarts_total: ['Restarts of the actor.', byActor(({ restarts }) => restarts)],
    actor_mailbox_depth: ['Messages that wait for the actor.', byActor(({ mailbox }) => mailbox)],
    actor_heap_bytes: ['Heap in use by the thread.', byActor(({ heapMb }) => heapMb && Math.round(heapMb * 2 ** 20))],
    actor_loop_delay_seconds: ['Event-loop delay of the thread.', byActor(({ loopDelayMs: ms }) => ms && ms / 1000)],
    turns_total: ['Turns that have ended.', byOutcome((totals) => totals.turns)],
    turn_seconds_total: ['Time that those turns took.', byOutcome(({ durationMs }) => durationMs / 1000)],
    tokens_total: ['Tokens, as agents reported them.', byOutcome(({ tokens }) => tokens)],
    cost_usd_total: ['Cost in US dollars, as agents reported it.', byOutcome(({ costUsd }) => costUsd)],
  }
  return Object.entries(families)
    .map(([name, [help, samples]]) => family(name, help, samples))
    .join('')
}

export function addMetrics(app: FastifyInstance, { supervisor }: ChannelContext): void {
  app.get('/metrics', async (_request, reply) => {
    const metrics = (await supervisor.operate('metrics', [])) as Metrics
    return reply.type('text/plain; version=0.0.4; charset=utf-8').send(inPrometheusText(metrics))
  })
}
