// Builds dist/: the kernels, the library, the command, the type of a config, the studio's page and, with --types, the declarations.
import { execFileSync } from 'node:child_process';
import { readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { buildConfigType } from './build-config-type.js';
import { buildEngine } from './build-engine.js';
import { buildKernels } from './build-kernels.js';
import { buildStudio } from './build-studio.js';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const packages = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });

/** esbuild's options, with all packages left outside but those named. */
const bundling = (...inside) => ({
  bundle: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  // Their many small files would cost more to load than a short job.
  external: packages.filter((name) => !['zod', 'fastest-levenshtein', 'proj4', ...inside].includes(name)),
  logLevel: 'warning',
});

await buildKernels();
rmSync('dist', { recursive: true, force: true });
await build({
  ...bundling(),
  entryPoints: { index: 'src/index.ts', browser: 'src/browser.ts', 'gdal-worker': 'src/runtime/gdal/worker.ts' },
  outdir: 'dist',
  splitting: true,
});
await buildEngine(bundling);
buildConfigType();
await buildStudio();
if (process.argv.includes('--types')) {
  execFileSync(process.execPath, ['node_modules/typescript/bin/tsc'], { stdio: 'inherit' });
}
