import type { ActorStatus } from '../../src/supervisor/status.js'
import { Problem } from '../problem.js'
import { type Act, call, useAction, useLive } from './calls.js'
import { RowButton, Section, StateBadge, When } from './pieces.js'
import { useDashboardWords } from './words.js'

const FIGURES = ['restarts', 'mailbox', 'memory'] as const

export function Actors() {
  const words = useDashboardWords().actors
  const { data: status, problem, refresh } = useLive(1000, 'status')
  const { act, failure } = useAction(refresh)
  if (!status) return <Problem text={problem} />

  const tiles = [
    [words.since, <When key="since" at={status.startedAt} />],
    [words.agent, status.agent.label],
    [words.processes, status.agentProcesses],
    [words.outbox, status.outbox],
  ] as const
  return (
    <>
      <Problem text={problem ?? failure} />
      <dl className="tiles">
        {tiles.map(([label, value]) => (
          <div key={label} className="card">
            <dt>{label}</dt>
            <dd className="clipped">{value}</dd>
          </div>
        ))}
      </dl>
      <Section title={words.tree}>
        <table className="card tree">
          <thead>
            <tr>
              {(['name', 'state', ...FIGURES, 'actions'] as const).map((column) => (
                <th key={column}>{words[column]}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {status.actors.map((actor) => (
              <Row key={actor.name} actor={actor} act={act} />
            ))}
          </tbody>
        </table>
      </Section>
    </>
  )
}

function Row({ actor, act }: { actor: ActorStatus; act: Act }) {
  const words = useDashboardWords().actors
  const { name, parent, state, activity, detail, restarts, mailbox, heapMb, threadId, host } = actor
  const [kind] = name.split('/')
  const restartable = kind === 'channel' || kind === 'session'
  const figures = { restarts, mailbox, memory: heapMb ? `${Math.round(heapMb)} MB` : '' }
  const kill = () => confirm(words.killWarning(name)) && act(call('restart', name, true))
  return (
    <tr data-depth={!parent ? 0 : parent === 'supervisor' ? 1 : 2}>
      <th scope="row">
        <code>{name}</code>
        {host && <small>{words.hostLoad(host.agents.join(', '), host.running, host.capacity)}</small>}
        {detail && <small>{detail}</small>}
      </th>
      <td>
        <StateBadge state={state === 'running' ? (activity ?? state) : state} />
      </td>
      {FIGURES.map((figure) => (
        <td key={figure} data-figure={figure} data-label={words[figure]}>
          {figures[figure]}
        </td>
      ))}
      <td>
        {restartable && <RowButton label={words.restart} of={name} onClick={() => act(call('restart', name, false))} />}
        {(restartable || kind === 'thread') && threadId !== null && (
          <RowButton label={words.kill} of={name} onClick={kill} />
        )}
      </td>
    </tr>
  )
}
