// Builds dist/: the kernels, the bundles, the type of a config, the studio's page and, with --types, the declarations.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { buildConfigType } from './build-config-type.js';
import { buildKernels } from './build-kernels.js';
import { buildStudio } from './build-studio.js';

// Every thread loads these at start-up, where their many small files would cost more than a short job.
const BUNDLED = ['zod', 'fastest-levenshtein', 'proj4'];

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const packages = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

await buildKernels();
rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: {
    index: 'src/index.ts',
    browser: 'src/browser.ts',
    terrane: 'src/cli/main.ts',
    'gdal-worker': 'src/runtime/gdal/worker.ts',
    worker: 'src/commands/worker.ts',
  },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: packages.filter((name) => !BUNDLED.includes(name)),
  logLevel: 'warning',
});
buildConfigType();
await buildStudio();
if (process.argv.includes('--types')) {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
}
