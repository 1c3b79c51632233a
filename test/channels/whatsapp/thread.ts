// A connector in a worker thread, which answers each message that its parent has stored.
import { once } from 'node:events'
import { Agent } from 'node:http'
import { parentPort, workerData } from 'node:worker_threads'
import { createLog } from '../../../src/base/log.js'
import whatsapp from '../../../src/channels/whatsapp/connector.js'

parentPort.on('message', (order) => order === 'exit' && process.exit())

const connector = await whatsapp.open({
  channelId: 'whatsapp-main',
  settings: workerData,
  commands: [],
  signal: new AbortController().signal,
  log: createLog('debug', (record) => console.log(record)),
  agentFor: () => new Agent(),
  recall: async () => undefined,
  report: (state) => parentPort.postMessage({ state }),
  async receive([message]) {
    parentPort.postMessage({ message })
    await once(parentPort, 'message')
    connector.send(message.chat, { key: message.id, text: `re ${message.text}` }).catch(() => {})
  },
})
await connector.run()
