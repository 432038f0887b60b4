// Builds the command and its worker: one script that holds the engine, two files that load it, and its compiled code.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { withPlainDeclarations } from './plain-declarations.js';

const START = 'src/cli/start';
const LOADED_BY_EVERY_JOB = ['commander', 'jsonc-parser'];
const NOT_FOR_REQUIRE = ['@gltf-transform/core', 'delatin', 'shpjs'];

const region = { width: 64, height: 64, pixel_size: 1 };
/** What these two compile is what most jobs run. The second reads the first's GeoTIFF. */
const WARM_UPS = [
  { outputs: [{ type: 'heightmap', path: 'base.tif', region }] },
  {
    base: { type: 'raster', path: 'base.tif', pixel_size: 0.5 },
    layers: [
      { type: 'noise', stack: [{ wavelength: 20, amplitude: 1 }] },
      { type: 'craters', min_diameter: 3, max_diameter: 20, degradation: { type: 'diffusion' } },
      { type: 'boulders' },
      { type: 'roughness' },
    ],
    outputs: [
      { type: 'heightmap', path: 'site.tif' },
      { type: 'crater_list', path: 'site.csv' },
    ],
  },
];

/** A function of the three things that a module has and a script lacks. As ASCII, it is read with no decoding. */
function scriptOf(bundle) {
  const body = bundle
    .replace(/(?<![.\w{])import\(/g, 'importModule(')
    .replace(/\P{ASCII}+/gu, (text) => text.replace(/[\s\S]/g, (unit) => `\\u${hexOf(unit)}`));
  return `(function (require, moduleUrl, importModule) { const module = {}; ${body}\nreturn module.exports; })\n`;
}

const hexOf = (unit) => unit.charCodeAt(0).toString(16).padStart(4, '0');

function warmUp() {
  const folder = mkdtempSync(join(tmpdir(), 'terrane-'));
  const path = join(folder, 'config.json');
  for (const config of WARM_UPS) {
    rmSync('dist/engine.js.cache', { force: true });
    writeFileSync(path, JSON.stringify({ schema_version: 1, ...config }));
    execFileSync(process.execPath, ['dist/terrane.js', 'generate', path, '--threads', '1', '--log-level', 'error']);
  }
  rmSync(folder, { recursive: true });
}

export async function buildEngine(bundling) {
  const { outputFiles } = await build({
    ...bundling(...LOADED_BY_EVERY_JOB, ...NOT_FOR_REQUIRE),
    entryPoints: [`${START}/engine.ts`],
    format: 'cjs',
    mainFields: ['module', 'main'],
    define: { 'import.meta.url': 'moduleUrl' },
    write: false,
  });
  const script = withPlainDeclarations(scriptOf(outputFiles[0].text));
  writeFileSync('dist/engine.js', script);
  await build({
    ...bundling(),
    entryPoints: [`${START}/terrane.ts`, `${START}/worker.ts`],
    outdir: 'dist',
    footer: { js: `// engine.js: ${createHash('sha256').update(script).digest('hex')}` },
  });
  warmUp();
}
