// Installs the locked dependencies unless they are already in place, so that a fresh clone needs one command.
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';

const modifiedMs = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

// npm rewrites its own record of node_modules a moment before the lock file.
if (modifiedMs('node_modules/.package-lock.json') < modifiedMs('package-lock.json') - 5000) {
  const args = [process.env.npm_execpath, 'ci', '--include=dev', '--no-audit', '--no-fund'];
  process.exitCode = spawnSync(process.execPath, args, { stdio: 'inherit' }).status ?? 1;
}
