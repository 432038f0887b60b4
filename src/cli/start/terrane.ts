#!/usr/bin/env node
import { createRequire } from 'node:module';

if (process.argv.slice(2).join() === '--version') console.log(createRequire(import.meta.url)('#package').version);
else {
  const { engine, keepCompiledCode } = await import('./load.ts');
  await (await engine.command())(keepCompiledCode);
}
