import t from 'tap'
import { channelSuite } from '../suite/index.js'
import { PLATFORMS } from '../suite/platforms.js'

channelSuite(t, PLATFORMS.whatsapp)
