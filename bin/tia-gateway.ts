#!/usr/bin/env node
import { cacheCompiledCode } from '../src/base/compile-cache.js'

cacheCompiledCode()
const { main } = await import('../src/cli/main.js')
await main(process.argv)
