import { IconButton } from '../icons.js'
import { preferences } from '../preferences.js'
import { useLanguage, useWords } from '../words.js'

function switchTheme(): void {
  const current = preferences.get().theme ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light')
  preferences.update({ theme: current === 'dark' ? 'light' : 'dark' })
}

export function Appearance() {
  const words = useWords().sessions
  const language = useLanguage() === 'zh' ? 'en' : 'zh'
  return (
    <div className="appearance">
      <button type="button" className="quiet" lang={language} onClick={() => preferences.update({ language })}>
        {words.otherLanguage}
      </button>
      <IconButton icon="theme" label={words.switchTheme} onClick={switchTheme} />
    </div>
  )
}
