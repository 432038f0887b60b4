// Runs bench/cases/*.ts, or those named: npm run bench -- noise geotiff
import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { build } from 'esbuild';

// Node cannot load proj4's separate projections unbundled.
const alias = { proj4: './node_modules/proj4' };
const known = readdirSync('bench/cases').map((file) => file.replace(/\.ts$/, ''));
const names = process.argv.length > 2 ? process.argv.slice(2) : known;
const unknown = names.filter((name) => !known.includes(name));
if (unknown.length > 0) {
  console.error(`No benchmark named ${unknown.join(', ')}. There are: ${known.join(', ')}.`);
  process.exit(2);
}

for (const name of names) {
  const outfile = `.cache/bench/${name}.js`;
  const entryPoints = [`bench/cases/${name}.ts`];
  await build({ entryPoints, outfile, bundle: true, format: 'esm', platform: 'node', packages: 'external', alias });
  console.log(`\n${name}`);
  // A process each, so that one case's compiled code and heap do not colour the next.
  if (spawnSync(process.execPath, [outfile], { stdio: 'inherit' }).status !== 0) process.exitCode = 1;
}
