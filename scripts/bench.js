// Runs bench/cases/*.ts, or those named, and prints the rows of docs/performance.md, which explains the options.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { bundle } from './bundle.js';

const RELEASE_COMMIT = '63e1586';
/** The rest, which need a GPU or a browser, run only when named. */
const USUAL = ['configs', 'library', 'peers', 'large', 'worlds', 'cores'];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    only: { type: 'string', default: '' },
    rounds: { type: 'string', default: '5' },
    seconds: { type: 'string', default: '60' },
    cpu: { type: 'boolean', default: false },
  },
});
const known = readdirSync('bench/cases').map((file) => file.replace(/\.ts$/, ''));
const names = positionals.length > 0 ? positionals : USUAL;
const unknown = names.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`No benchmark named ${unknown.join(', ')}. There are: ${known.join(', ')}.`);
  process.exit(2);
}

const release = resolve(process.env.TERRANE_RELEASE ?? '.cache/release');
if (!process.env.TERRANE_RELEASE && !existsSync(`${release}/dist/terrane.js`)) {
  mkdirSync(release, { recursive: true });
  execFileSync('tar', ['-xC', release], {
    input: execFileSync('git', ['archive', RELEASE_COMMIT], { maxBuffer: 1e9 }),
  });
  // Installing builds it.
  execFileSync('npm', ['ci', '--include=dev', '--no-audit', '--no-fund'], { cwd: release, stdio: ['ignore', 2, 2] });
}

const env = { ...process.env, TERRANE_BENCH: JSON.stringify({ ...values, release }) };
console.log('| Job | Time | Memory | Beside | Times as fast | Spread |\n|---|---|---|---|---|---|');
for (const name of names) {
  const outfile = await bundle(`bench/cases/${name}.ts`, 'bench');
  // A process each, so that one case's compiled code and heap do not colour the next.
  if (spawnSync(process.execPath, [outfile], { stdio: 'inherit', env }).status !== 0) process.exitCode = 1;
}
