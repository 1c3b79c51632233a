// The AI SDK's zod would try `new Function`, which the content security policy refuses and reports.
import { config } from 'zod/v4/core'

config({ jitless: true })
