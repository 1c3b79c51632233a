import { Server } from 'node:http'
import t from 'tap'
import { toolsUrl } from '../../../src/protocols/acp/tool-server.js'

t.test('a server that could not listen is tried again for the next session', async (t) => {
  Server.prototype.listen = function () {
    delete Server.prototype.listen
    process.nextTick(() => this.emit('error', new Error('listen EMFILE')))
    return this
  }
  await t.rejects(toolsUrl(), /EMFILE/)
  const url = await toolsUrl()
  t.equal((await fetch(url)).status, 403)
  t.equal(await toolsUrl(), url)
})
