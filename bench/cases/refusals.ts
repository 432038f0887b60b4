// Input past each limit: how long its refusal takes, and in how much memory.
import { copyFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import sharp from 'sharp';
import { paceFactor, report, scratchFolder, timeCommand } from '../measure.ts';

const folder = scratchFolder();

function saved(name: string, contents: object | string, bytes?: number): string {
  const path = join(folder, name);
  writeFileSync(path, typeof contents === 'string' || contents instanceof Buffer ? contents : JSON.stringify(contents));
  if (bytes) truncateSync(path, bytes);
  return path;
}

const heights = (side: number) => ({
  type: 'heightmap',
  path: 'a.tif',
  region: { width: side, height: side, pixel_size: 1 },
});
const config = (more: object) => [saved('a.json', { schema_version: 1, outputs: [heights(64)], ...more })];
const layer = (each: object, side = 64) => config({ layers: [each], outputs: [heights(side)] });

const hugePng = await sharp({ create: { width: 8, height: 8, channels: 3, background: 'blue' } })
  .png()
  .toBuffer();
hugePng.writeUInt32BE(60_000, 16);
hugePng.writeUInt32BE(60_000, 20);
hugePng.writeUInt32BE(crc32(hugePng.subarray(12, 29)), 29);

function world(planet: object): string[] {
  for (const name of ['Atlas.png', 'Atlas.legend.json'])
    copyFileSync(`bench/worlds/atlas/Templates/${name}`, join(folder, name));
  const manifest = { planet: { template: 'Atlas.png', legend: 'Atlas.legend.json', circumference_km: 100, ...planet } };
  return ['bake', '--planet', saved('Planet.json', manifest)];
}

const CASES: Record<string, () => string[]> = {
  'a grid a million cells wide': () => config({ outputs: [heights(1e6)] }),
  'two trillion craters': () => layer({ type: 'craters', density: { type: 'power_law', coefficient: 1e4 } }, 60_000),
  '100 million boulders': () => layer({ type: 'boulders', coverage: 0.9, min_diameter: 2, qa: 0.1, qb: 0.01 }, 65_000),
  'JSON nested a million deep': () => [saved('a.json', '['.repeat(1e6))],
  'a config of 2 GB': () => [saved('a.json', '{', 2e9)],
  'a catalogue of 2 GB': () => layer({ type: 'craters', manual_file: saved('a.csv', 'x,y,diameter\n', 2e9) }),
  'an ICQ with a Q of a million': () => config({ body: { type: 'shape_model', path: saved('a.icq', '1000000\n') } }),
  'drainage over a trillion nodes': () =>
    layer({ type: 'valleys', cell_size: 1, region: { width: 60_000, height: 60_000, pixel_size: 20 } }),
  'a mesh of 8 billion triangles': () =>
    config({ outputs: [{ ...heights(65_000), type: 'terrain_mesh', path: 'a.glb' }] }),
  'an export a million samples wide': () => [
    'export',
    ...config({}),
    '--target',
    'unity',
    '--extent',
    '1e6',
    '--spacing',
    '1',
    '--out',
    join(folder, 'out'),
  ],
  'a painting of 3.6 billion pixels': () => world({ template: saved('huge.png', hugePng) }),
  'a world of 10 trillion cells': () => world({ circumference_km: 40_000 }),
};

for (const [name, argsOf] of Object.entries(CASES)) {
  const { seconds, megabytes, log } = timeCommand(argsOf(), 2, 1);
  if (!/limit|at most|more than|over this|from 1 to/.test(log)) throw new Error(`${name}, for another reason: ${log}`);
  report(`${name}, at the reference pace`, seconds * paceFactor(), 's', { atMost: 1 });
  report(`${name}, memory`, megabytes, 'MB', { atMost: 400 });
}
