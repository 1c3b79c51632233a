// First here as in main.tsx, so that it runs first in the code that the two share.
import '../no-eval.js'
import { boot } from '../gateway/boot.js'
import { Icon } from '../icons.js'
import { Appearance } from '../shell/appearance.js'
import { hrefOf, useRoute } from '../shell/route.js'
import { Actors } from './actors.js'
import { Channels } from './channels.js'
import { Config } from './config/config.js'
import { Conversations } from './conversations.js'
import { Usage } from './usage.js'
import { useDashboardWords } from './words.js'

const SCREENS = { actors: Actors, conversations: Conversations, channels: Channels, usage: Usage, config: Config }
const NAMES = Object.keys(SCREENS) as (keyof typeof SCREENS)[]

export default function Dashboard() {
  const words = useDashboardWords()
  const [, named] = useRoute()
  const current = NAMES.find((name) => name === named) ?? 'actors'
  const Screen = SCREENS[current]
  return (
    <div className="dashboard">
      <link rel="stylesheet" href="/dashboard.css" precedence="default" />
      <header>
        <a className="icon-button" href="#chat" aria-label={words.toChat} title={words.toChat}>
          <Icon name="back" />
        </a>
        <h1 className="clipped">{boot.title}</h1>
        <nav aria-label={words.title}>
          {NAMES.map((name) => (
            <a key={name} href={hrefOf('dashboard', name)} aria-current={name === current && 'page'}>
              {words.screens[name]}
            </a>
          ))}
        </nav>
        <Appearance />
      </header>
      <main>
        <Screen />
      </main>
    </div>
  )
}
