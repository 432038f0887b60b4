/** Every layer with a `device.ts` gives the CPU's ground on a GPU. The stacks are those of its `cases.json`, and more. */
import { existsSync } from 'node:fs';
import { describe, expect, vi } from 'vitest';
import { gpuTest, openDevice } from '../../test/support/gpu.ts';
import { casesOf, filesAt, projectOf, SITES } from '../../test/support/sites.ts';
import { DeviceGround } from '../terrain/device/ground.ts';
import { placesOf } from '../terrain/ground.ts';
import { BUILT_IN_LAYERS } from './index.ts';

const HILLS = { type: 'noise', stack: [{ wavelength: 30, amplitude: 6, octaves: 4 }] };
const PLACES = ['a plane, 8,000 km east', 'the Moon, on the date line'];
/** Neither is a whole number of workgroups. */
const TILES = [
  { column: 0, row: 0, width: 41, height: 37 },
  { column: 41, row: 5, width: 19, height: 30 },
];
const TYPES = BUILT_IN_LAYERS.map(({ type }) => type).filter((type) =>
  existsSync(new URL(`${type.replaceAll('_', '-')}/device.ts`, import.meta.url)),
);

const noises = (...stack) => [{ type: 'noise', stack: stack.map((own) => ({ wavelength: 17, octaves: 3, ...own })) }];
const dunes = (more) => [{ type: 'dunes', wind_azimuth: 4, wavelength: 18, height: 2, ...more }];

/** Options that no `cases.json` reaches. Dunes here are anchored at (0, 0), thousands of kilometres away. */
const MORE = {
  noise: {
    'the other bases and sums': noises(
      { basis: 'value', fractal: 'billow' },
      { basis: 'worley_f2', fractal: 'hybrid_multifractal', offset: 0.7 },
      { basis: 'worley_f2_minus_f1', blend: 'min' },
      { basis: 'voronoi', amplitude: 20 },
    ),
    'far finer than the grid': noises({ wavelength: 0.05, amplitude: 30 }),
  },
  craters: {
    'complex and mantled': [
      {
        type: 'craters',
        generate: false,
        profile: { type: 'complex' },
        manual: [
          { x: '$x', y: '$y', diameter: 30_000 },
          { x: '$x', y: '$y', diameter: 22 },
        ],
        apply: { datum: 'plane', blend: { shape: 'gaussian' }, texture: { mantling: 0.7 } },
      },
    ],
  },
  dunes: {
    linear: dunes({ shape: 'linear', anchor_x: 100, sinuosity: 1.2 }),
    'transverse, with ripples': dunes({ shape: 'transverse', anchor_x: 93, ripples: { wavelength: 4, height: 0.3 } }),
    'as domes': dunes({ shape: 'dome', anchor_x: 100, width: 25, spacing: 25, density: 0.9 }),
  },
};
const ON_CPU = {
  'irregular and textured, on slopes': /irregularity/,
  'mapped, with a measured rim': /irregularity/,
  'shapes thrown from a crater, rolled and broken': /shape/,
};

let device: ReturnType<typeof openDevice> | undefined;

describe.each(TYPES)('%s', (type) => {
  for (const place of process.env.ALL_SITES ? Object.keys(SITES) : PLACES) {
    const site = SITES[place];
    for (const [name, layers] of Object.entries(casesOf(type, site, MORE[type]))) {
      gpuTest(`${name}: the GPU agrees with the CPU on ${place}`, async () => {
        const region = { width: 60, height: 37, pixel_size: 1, centre_x: site.x, centre_y: site.y };
        const outputs = [{ type: 'heightmap', path: 'out.tif', region }];
        const files = await filesAt(site);
        const open = (stack) => projectOf({ body: site.body, layers: [HILLS, ...stack], outputs }, files);
        const [project, without] = await Promise.all([open(layers), open(layers.slice(0, -1))]);
        const [grid, { ground }] = [project.mainGrid(), project];
        device ??= openDevice();
        const onDevice = await DeviceGround.open(ground, 1, await device);
        if (ON_CPU[name]) return expect(onDevice.reasons.at(-1)).toMatch(ON_CPU[name]);

        const apply = vi.spyOn(ground.layers.at(-1), 'apply');
        const patches = TILES.map((tile) => ({ places: placesOf(grid, tile), width: tile.width }));
        const found = (await Promise.all(onDevice.heightsOf(patches))).flatMap((heights) => [...heights]);
        expect(apply).not.toHaveBeenCalled();

        const onCpu = (each) => TILES.flatMap((tile) => [...each.ground.heightsOn(grid, tile, 1)]);
        const [expected, beneath] = [onCpu(project), onCpu(without)];
        const changes = expected.map((height, i) => height - beneath[i]);
        const reliefM = Math.max(...changes) - Math.min(...changes);
        const worstM = Math.max(...found.map((height, i) => Math.abs(height - expected[i])));
        expect(reliefM).toBeGreaterThan(0.1);
        expect(worstM).toBeLessThan(1e-3 + 1e-5 * reliefM);
      });
    }
  }
});
