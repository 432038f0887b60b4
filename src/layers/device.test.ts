/** Every layer with a `device.ts` gives the CPU's ground on a GPU. The stacks are those of its `cases.json`, and more. */
import { existsSync } from 'node:fs';
import { describe, expect, vi } from 'vitest';
import { gpuTest, sharedDevice } from '../../test/support/gpu.ts';
import { casesOf, demOf, filesAt, projectOf, SITES } from '../../test/support/sites.ts';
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

/** Options that no `cases.json` reaches. Dunes here are anchored far away, or not at all. */
const MORE = {
  noise: {
    'the other bases and sums': noises(
      { basis: 'value', fractal: 'billow' },
      { basis: 'worley_f2', fractal: 'hybrid_multifractal', offset: 0.7 },
      { basis: 'worley_f2_minus_f1', blend: 'min' },
      { basis: 'voronoi', amplitude: 20 },
    ),
    'far finer than the grid': noises({
      wavelength: 0.05,
      amplitude: 30,
      fade: { start_samples: 0, end_samples: 1e-9 },
    }),
    'partly faded': noises({ wavelength: 9, octaves: 6, fractal: 'ridged' }),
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
    transverse: dunes({ shape: 'transverse', anchor_x: 93 }),
    'with no anchor': dunes({ shape: 'barchanoid' }),
  },
};
const ON_CPU = {
  'irregular and textured, on slopes': /irregularity/,
  'mapped, with a measured rim': /irregularity/,
  'shapes thrown from a crater, rolled and broken': /shape/,
};

async function heightsOnGpu(project) {
  const onDevice = await DeviceGround.open(project.ground, 1, await sharedDevice());
  const patches = TILES.map((tile) => ({ places: placesOf(project.mainGrid(), tile), width: tile.width }));
  return (await onDevice.heightsOf(patches)).flatMap((heights) => [...heights]);
}

const heightsOnCpu = (project) => TILES.flatMap((tile) => [...project.ground.heightsOn(project.mainGrid(), tile, 1)]);

function outputsAt({ x, y }) {
  const region = { width: 60, height: 37, pixel_size: 1, centre_x: x, centre_y: y };
  return [{ type: 'heightmap', path: 'out.tif', region }];
}

/** `changes` are what the step under test added to each height. */
function expectAgreement(found, expected, changes = expected) {
  expect(found.map(Number.isNaN)).toEqual(expected.map(Number.isNaN));
  const known = changes.filter(Number.isFinite);
  const reliefM = Math.max(...known) - Math.min(...known);
  const worstM = Math.max(...found.map((height, i) => Math.abs(height - expected[i]) || 0));
  expect(reliefM).toBeGreaterThan(0.1);
  expect(worstM).toBeLessThan(1e-3 + 1e-5 * reliefM);
}

describe.each(TYPES)('%s', (type) => {
  for (const place of process.env.ALL_SITES ? Object.keys(SITES) : PLACES) {
    const site = SITES[place];
    for (const [name, layers] of Object.entries(casesOf(type, site, MORE[type]))) {
      gpuTest(`${name}: the GPU agrees with the CPU on ${place}`, async () => {
        const [outputs, files] = [outputsAt(site), await filesAt(site)];
        const open = (stack) => projectOf({ body: site.body, layers: [HILLS, ...stack], outputs }, files);
        const [project, without] = await Promise.all([open(layers), open(layers.slice(0, -1))]);
        const { reasons } = await DeviceGround.open(project.ground, 1, await sharedDevice());
        if (type === 'refine' && site.body?.type === 'sphere') return expect(reasons.at(-1)).toMatch(/whole body/);
        if (ON_CPU[name]) return expect(reasons.at(-1)).toMatch(ON_CPU[name]);

        const apply = vi.spyOn(project.ground.layers.at(-1), 'apply');
        const found = await heightsOnGpu(project);
        expect(apply).not.toHaveBeenCalled();
        const [expected, beneath] = [heightsOnCpu(project), heightsOnCpu(without)];
        expectAgreement(
          found,
          expected,
          expected.map((height, i) => height - beneath[i]),
        );
      });
    }
  }
});

gpuTest('dunes with no anchor agree with the CPU across a join', async () => {
  const { body } = SITES[PLACES[1]];
  const outputs = outputsAt({ x: 39.375, y: 33.75 });
  const project = await projectOf({ body, layers: [HILLS, ...dunes({ shape: 'transverse' })], outputs });
  expectAgreement(await heightsOnGpu(project), heightsOnCpu(project));
});

describe.each(PLACES)('a base on %s', (place) => {
  const site = SITES[place];
  /** High, steep ground, with a block's edge through the middle. */
  async function open({ cellM = 4, resampling = 'cubic', hasVoid = false, layers = [] }) {
    const cell = cellM / site.metresPerUnit;
    const extent = { left: site.x - 256.3 * cell, top: site.y + 60.4 * cell, cell, width: 380, height: 120 };
    const dem = await demOf(extent, (x, y) => {
      const [column, row] = [(x - site.x) / cell, (y - site.y) / cell];
      return hasVoid && Math.hypot(column + 4, row) < 2
        ? Number.NaN
        : 20_000 + 9 * Math.sin(column) * Math.cos(row / 2);
    });
    const base = { type: 'raster', path: 'dem.tif', resampling };
    return projectOf({ body: site.body, base, layers, outputs: outputsAt(site) }, { 'dem.tif': dem });
  }

  for (const resampling of ['nearest', 'bilinear', 'cubic']) {
    gpuTest(`is resampled on the GPU by ${resampling}, finer and coarser`, async () => {
      for (const cellM of [4, 0.7]) {
        const project = await open({ cellM, resampling });
        const sample = vi.spyOn(project.ground.base, 'sample');
        const found = await heightsOnGpu(project);
        expect(sample).not.toHaveBeenCalled();
        expectAgreement(found, heightsOnCpu(project));
      }
    });
  }

  gpuTest('keeps its voids through a stack that goes to the CPU and back', async () => {
    const layers = [HILLS, { type: 'clamp', max: 20_004 }, { ...HILLS, stack: [{ wavelength: 9, amplitude: 2 }] }];
    const project = await open({ hasVoid: true, layers });
    const expected = heightsOnCpu(project);
    expect(expected.some(Number.isNaN)).toBe(true);
    expectAgreement(await heightsOnGpu(project), expected);
  });
});
