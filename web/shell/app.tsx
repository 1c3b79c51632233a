import { lazy, Suspense, useLayoutEffect } from 'react'
import { access, dashboardAccess } from '../gateway/access.js'
import { preferences } from '../preferences.js'
import { Problem } from '../problem.js'
import { useStore } from '../store.js'
import { useLanguage, useWords } from '../words.js'
import { useRoute } from './route.js'
import { SignIn } from './sign-in.js'
import { Workspace } from './workspace.js'

const Dashboard = lazy(() => import('../dashboard/dashboard.js').catch(() => ({ default: Unreachable })))

const Unreachable = () => <Problem text={useWords().signIn.unreachable} />

export function App() {
  const [view] = useRoute()
  const door = view === 'dashboard' ? dashboardAccess : access
  const { locked } = useStore(door)
  const { theme } = useStore(preferences)
  const language = useLanguage()

  useLayoutEffect(() => {
    document.documentElement.lang = language
    document.documentElement.style.colorScheme = theme ?? ''
  }, [language, theme])

  if (locked) return <SignIn access={door} />
  return <Suspense>{view === 'dashboard' ? <Dashboard /> : <Workspace />}</Suspense>
}
