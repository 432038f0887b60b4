// Checks that this Node and each one named write the same bytes: npm run check:nodes -- /path/to/node ...
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { bundle } from './bundle.js';

const run = promisify(execFile);
const nodes = [process.execPath, ...process.argv.slice(2)];
if (nodes.length < 2) throw new Error('Name another Node to compare this one with.');

rmSync('.cache/nodes', { recursive: true, force: true });
const maker = await bundle('test/node-versions/make-files.ts', 'nodes');
const [ours, ...others] = await Promise.all(
  nodes.map(async (node, index) => {
    const folder = resolve(`.cache/nodes/${index}`);
    mkdirSync(folder);
    await run(node, [maker, folder]);
    const names = readdirSync(folder, { recursive: true }).filter((name) => statSync(join(folder, name)).isFile());
    // Receipts only repeat the checksums of the rest.
    const results = names.filter((name) => !name.includes('.terrane'));
    return { folder, results, version: (await run(node, ['--version'])).stdout.trim() };
  }),
);

for (const { folder, results, version } of others) {
  const isSame = (paths) => paths.every(existsSync) && readFileSync(paths[0]).equals(readFileSync(paths[1]));
  const names = [...new Set([...ours.results, ...results])];
  const differing = names.filter((name) => !isSame([join(ours.folder, name), join(folder, name)]));
  console.log(`${version} and ${ours.version}: ${differing.length} of ${names.length} files differ`);
  for (const name of differing) console.log(`  ${join(folder, name)}`);
  if (differing.length > 0) process.exitCode = 1;
}
