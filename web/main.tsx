import './no-eval.js'
import { createRoot } from 'react-dom/client'
import { signInAtStart } from './gateway/access.js'
import { App } from './shell/app.js'

signInAtStart()
createRoot(document.body.appendChild(document.createElement('div'))).render(<App />)
