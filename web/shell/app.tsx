import { useLayoutEffect } from 'react'
import { access } from '../gateway/access.js'
import { preferences } from '../preferences.js'
import { useStore } from '../store.js'
import { useLanguage } from '../words.js'
import { SignIn } from './sign-in.js'
import { Workspace } from './workspace.js'

export function App() {
  const { locked } = useStore(access)
  const { theme } = useStore(preferences)
  const language = useLanguage()

  useLayoutEffect(() => {
    document.documentElement.lang = language
    document.documentElement.style.colorScheme = theme ?? ''
  }, [language, theme])

  return locked ? <SignIn wrong={locked === 'wrong'} /> : <Workspace />
}
