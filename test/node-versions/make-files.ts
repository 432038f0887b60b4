/** Fills a folder with a little of everything that Terrane writes, for `npm run check:nodes` to compare. */
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bake, exportTerrain, generate, render } from '../../dist/index.js';
import { hosts, writeHostFiles } from '../live-fields/hosts.ts';
import { SUBJECTS } from '../pinned/subjects.ts';

const folder = process.argv[2];
const terrane = (...args) => execFileSync(process.execPath, ['dist/terrane.js', ...args, '--log-level', 'error']);

// With every digit, where their own test allows for rounding.
for (const [name, heightsOf] of Object.entries(SUBJECTS))
  writeFileSync(join(folder, `${name.replace('/', '-')}.json`), JSON.stringify(await heightsOf()));

await writeHostFiles(folder);
for (const [index, config] of hosts().entries())
  await generate(config, { folder, outputDir: join(folder, `config-${index}`), threads: 1 });

for (const preset of ['fjord', 'volcanic-island', 'planet']) {
  terrane('init', preset, join(folder, preset));
  await bake(join(folder, preset, 'Planet.json'), { draft: true, threads: 1, mapWidthPx: 200 });
}

const world = join(folder, 'world/Planet.json');
terrane('tiles', '--planet', world, '--only', '0,0,0,0', '--out', join(folder, 'tiles'), '--threads', '1');
await render(world, join(folder, 'view.png'), { from: [480, -700, 90], at: [480, -290, 0], size: 96, threads: 1 });
for (const target of ['unreal', 'unity', 'godot', 'gazebo', 'mujoco', 'usd', 'gltf', 'blender'])
  await exportTerrain(world, {
    target,
    blend: target !== 'blender',
    out: join(folder, target),
    centre: [480, -290],
    extentM: [128, 128],
    threads: 1,
  });
for (const target of ['terrarium', 'cesium'])
  await exportTerrain('examples/whole-moon.json', { target, out: join(folder, target), spacingM: 5e4, threads: 1 });
