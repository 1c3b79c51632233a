import { existsSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import t from 'tap'
import { chatFolder, removeExpiredFiles, saveFile } from '../../src/media/chat-files.js'

t.test('an entry that is gone by the time it is looked at does not stop the removal of old files', async (t) => {
  const root = t.testdir()
  const folder = chatFolder(root, 'chat:ada')
  await saveFile(folder, 'sent', { name: 'old.txt', mediaType: 'text/plain' }, 'old')
  // Listed, but not there.
  symlinkSync(join(root, 'nowhere'), join(folder, 'received-abc.part'), 'junction')
  t.equal(await removeExpiredFiles(root, Number.POSITIVE_INFINITY), 1)
})

t.test("a chat's folder goes with its last file", async (t) => {
  const root = t.testdir()
  const folder = chatFolder(root, 'chat:ada')
  await saveFile(folder, 'sent', { name: 'a.txt', mediaType: 'text/plain' }, 'a')
  await removeExpiredFiles(root, 0)
  t.ok(existsSync(folder))
  await removeExpiredFiles(root, Number.POSITIVE_INFINITY)
  t.notOk(existsSync(folder))
})
