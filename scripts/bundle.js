import { basename, resolve } from 'node:path';
import { build } from 'esbuild';

/** Makes a TypeScript file two folders deep runnable by Node, and returns where. It is as deep, so relative paths hold. */
export async function bundle(entry, folder) {
  const outfile = resolve('.cache', folder, basename(entry).replace(/\.ts$/, '.js'));
  await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    // Node cannot load proj4's separate projections unbundled.
    alias: { proj4: './node_modules/proj4' },
    external: ['../../dist/index.js'],
  });
  return outfile;
}
