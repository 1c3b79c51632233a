import t from 'tap'
import { PLATFORMS } from '../../support/platforms.js'
import { channelSuite } from '../suite/index.js'

channelSuite(t, PLATFORMS.wechat)
