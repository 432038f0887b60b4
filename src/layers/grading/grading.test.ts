import { expect, test } from 'vitest';
import { differences, groundOf, groundOver, most, survey, transect } from '../../../test/support/layers.ts';
import { projectOf } from '../../../test/support/sites.ts';
import { Terrain } from '../../scene/terrain.ts';
import { GroundBatch } from '../../surface/batch.ts';
import { Samples } from '../../terrain/samples.ts';

const HILLS = { type: 'noise', stack: [{ wavelength: 250, amplitude: 50, octaves: 5 }] };
const EVERYWHERE = { minX: -1e4, minY: -1e4, maxX: 1e4, maxY: 1e4 };
const steepest = ({ heights }, step) => most(differences(heights).map(Math.abs)) / step;

test('a road keeps its grade over hills and through a crossing, and is level from side to side', async () => {
  const roads = [
    {
      points: [
        [-400, 0],
        [400, 0],
      ],
    },
    {
      points: [
        [-150, -200],
        [150, 200],
      ],
    },
  ];
  const ground = await groundOf([HILLS, { type: 'grading', roads, max_grade: 0.08 }]);
  const along = { from: [-400, 0], step: 0.5, count: 1601 };
  expect(steepest(transect(await groundOf([HILLS]), along), 0.5)).toBeGreaterThan(0.3);
  expect(steepest(transect(ground, along), 0.5)).toBeLessThan(0.08 * 1.05);
  expect(
    steepest(transect(ground, { from: [-150, -200], azimuth: Math.atan2(4, 3), step: 0.5, count: 1001 }), 0.5),
  ).toBeLessThan(0.08 * 1.05);
  expect(steepest(transect(ground, { from: [200, -3], azimuth: Math.PI / 2, step: 0.5, count: 13 }), 0.5)).toBeLessThan(
    1e-3,
  );
});

test('across a hillside, cut and fill have the areas that their gradients give', async () => {
  const [slope, cut, fill, half] = [0.3, 1, 0.6, 3];
  const ground = await groundOver(
    (_, y) => slope * y,
    [
      {
        type: 'grading',
        roads: [
          {
            points: [
              [-50, 0],
              [50, 0],
            ],
          },
        ],
      },
    ],
  );
  const { heights } = transect(ground, { from: [1, -20], azimuth: Math.PI / 2, step: 0.01, count: 4001 });
  const areaOf = (sign) =>
    heights.reduce((sum, height, i) => sum + 0.01 * Math.max(0, sign * (height - slope * (0.01 * i - 20))), 0);
  const exact = (gradient) => (half * half * slope * gradient) / (2 * (gradient - slope));
  expect([areaOf(-1), areaOf(1)]).toEqual([exact(cut), exact(fill)].map((area) => expect.closeTo(area, 2)));
});

test('a pad is level, its road meets it, and the boulders on it are cleared', async () => {
  const geojson = {
    type: 'FeatureCollection',
    features: [
      {
        type: 'Feature',
        properties: { Height_m: '4' },
        geometry: {
          type: 'Polygon',
          coordinates: [
            [
              [0, -30],
              [60, -30],
              [60, 30],
              [0, 30],
              [0, -30],
            ],
          ],
        },
      },
      {
        type: 'Feature',
        properties: { width: 3 },
        geometry: {
          type: 'LineString',
          coordinates: [
            [30, 0],
            [-300, 0],
          ],
        },
      },
    ],
  };
  const manual = [
    [40, 20],
    [-100, 1],
    [-100, 40],
  ].map(([x, y]) => ({ x, y, diameter: 2 }));
  const layers = [HILLS, { type: 'boulders', coverage: 1e-9, manual }, { type: 'grading', path: 'base.geojson' }];
  const project = await projectOf({ layers }, { 'base.geojson': new TextEncoder().encode(JSON.stringify(geojson)) });
  expect(
    new Set(survey(project.ground, 400, (i) => [1 + 3 * (i % 20), 3 * Math.floor(i / 20) - 29], 0.5).heights),
  ).toEqual(new Set([4]));
  expect(steepest(transect(project.ground, { from: [-300, 0], step: 0.5, count: 700 }), 0.5)).toBeLessThan(0.105);
  const window = { minX: -150, minY: -50, maxX: 100, maxY: 50 };
  expect(new Terrain(project).features('boulders', window, 0.2).map(({ y }) => y)).toEqual([40]);
  expect(project.surface.kinds.at(-1).name).toBe('road');
});

test('rivers are bridged: no water is filled in, and each deck clears it', async () => {
  const region = { width: 64, height: 64, pixel_size: 10 };
  const land = [
    { ...HILLS, stack: [{ wavelength: 300, amplitude: 20 }] },
    { type: 'valleys', region, sea_level: -50, source_area: 0.01, channel_scale: 5 },
  ];
  const roads = [-100, 0, 100].map((y) => ({
    points: [
      [-250, y],
      [250, y],
    ],
  }));
  const [before, after] = await Promise.all([groundOf(land), groundOf([...land, { type: 'grading', roads }])]);
  const axes = {
    xs: Float64Array.from({ length: 250 }, (_, i) => 2 * i - 250),
    ys: Float64Array.from({ length: 130 }, (_, j) => 130 - 2 * j),
  };
  before.scratch.scoped(() => {
    const [natural, built] = [before, after].map(
      (ground) => new GroundBatch(new Samples(ground.body, axes, 2), ground),
    );
    const wet = [...natural.water.levelsM.keys()].filter((i) => natural.water.levelsM[i] > natural.heights[i]);
    expect(wet.length).toBeGreaterThan(100);
    expect(wet.filter((i) => Math.abs(built.heights[i] - natural.heights[i]) > 1e-3)).toEqual([]);
  });
  const decks = after.layers
    .at(-1)
    .roads(EVERYWHERE)
    .flatMap(({ points, bridges }) => bridges.map(([first]) => points[first + 1]));
  expect(decks.length).toBeGreaterThan(2);
  for (const [x, y, deckM] of decks)
    expect(deckM - survey(before, 1, () => [x, y], 4).heights[0]).toBeGreaterThan(1.49);
});

test('on the Moon a road may cross the pole', async () => {
  const roads = [
    {
      points: [
        [0, -89.99],
        [180, -89.99],
      ],
    },
  ];
  const ground = await groundOf([HILLS, { type: 'grading', roads }], { body: { type: 'sphere', radius: 1_737_400 } });
  const stepDegrees = 180 / Math.PI / 1_737_400;
  const across = survey(ground, 500, (i) => [i < 250 ? 0 : 180, -90 + Math.abs(i - 249.5) * stepDegrees], 1);
  expect(steepest(across, 1)).toBeLessThan(0.11);
});

test.each([
  [{}, /has nothing to build/],
  [{ marks: ['road'] }, /marks: needs a painted world/],
  [
    {
      pads: [
        { radius: 5, height: 0 },
        { x: 50, radius: 5, height: 30 },
      ],
      roads: [
        {
          points: [
            [0, 0],
            [50, 0],
          ],
        },
      ],
    },
    /layers\[0\]: a road cannot reach/,
  ],
])('%j is refused', async (config, message) => {
  const open = async () => survey(await groundOf([{ type: 'grading', ...config }]), 1, () => [0, 0], 1);
  await expect(open()).rejects.toThrow(message);
});
