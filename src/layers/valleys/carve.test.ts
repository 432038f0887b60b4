import fc from 'fast-check';
import { expect, test } from 'vitest';
import { projectOf } from '../../../test/support/sites.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { smoothstep } from '../../core/math/curves.ts';
import { buildDrainageGraph } from '../../processes/drainage/drainage-graph.ts';
import { Fade } from '../../terrain/fade.ts';
import { Samples } from '../../terrain/samples.ts';
import { uncarved } from './carved.ts';
import { latticeOver } from './extent.ts';
import { GROUND, NOTCH, SEGMENT, X } from './layout.ts';
import { BLOCK } from './level.ts';
import { Network } from './network.ts';
import { addSegment } from './segment.ts';

const scratch = threadScratch();
const { kernels } = scratch;

const FADE = new Fade({ start_samples: 2, end_samples: 4, shape: 'smoothstep' });

/** Carves every one of the records, with no index. */
function carveAll({ arrays, strideBytes, order }, records, spacingM, mouthSqueeze = 1) {
  const showing = scratch.addressOf(Float64Array.of(1, spacingM, mouthSqueeze, ...FADE.curve));
  const segments = scratch.addressOf(Float64Array.from(records));
  kernels.carveValleys({
    samples: arrays[X],
    stride: strideBytes,
    count: order.length,
    segments,
    segmentCount: records.length / SEGMENT,
    chunkSize: Infinity,
    showing,
  });
}

function heightsOf({ arrays, order }) {
  const heights = [];
  for (const [i, sample] of order.entries()) heights[sample] = arrays[GROUND][i] - arrays[NOTCH][i];
  return heights;
}

test('one segment alone gives mix(landform, floor, shape) − depth · bed', async () => {
  const { body } = await projectOf({});
  const [halfWidthM, plainM, reachM] = [4, 36, 200];
  const end = (x, floorM, depthM) => ({ position: [x, 0, 0], floorM, depthM, halfWidthM, reachM });
  const records = [];
  addSegment(records, end(0, 50, 1), end(1000, 30, 3), { hash: 1, meander: 0, sag: 0, areaM2: 1 }, Infinity);
  const within = (size) => fc.integer({ min: -1e4, max: 1e4 }).map((step) => (step * size) / 1e4);
  const property = fc.property(
    within(750),
    fc.oneof(within(6), within(50), within(250)),
    within(200),
    (fromMiddle, y, landformM) => {
      const x = 500 + fromMiddle;
      const t = Math.min(1, Math.max(0, x / 1000));
      const distanceM = Math.hypot(x - 1000 * t, y);
      const up = Math.min(1, Math.max(0, (distanceM - plainM) / (reachM - plainM)));
      const wall = (1 - (1.06 * up * up) / (up + 0.06)) ** 2;
      const shape = wall * (1 - 0.006 * smoothstep((distanceM - halfWidthM) / (0.6 * plainM)));
      const bed = smoothstep((1 - distanceM / halfWidthM) / 0.4);
      const [found] = scratch.scoped(() => {
        const samples = new Samples(body, { x: Float64Array.of(x), y: Float64Array.of(y) }, 0.1);
        const carved = uncarved(samples, Float64Array.of(landformM), 1);
        carveAll(carved, records, 0.1);
        return heightsOf(carved);
      });
      expect(found).toBeCloseTo(landformM + shape * (50 - 20 * t - landformM) - (1 + 2 * t) * bed, 9);
    },
  );
  fc.assert(property, { numRuns: 400 });
});

test.each([
  ['a plane', { type: 'plane' }, { width: 16, height: 16, transform: [0, 1000, 0, 16_000, 0, -1000] }],
  ['a sphere', { type: 'sphere', radius: 10_000 }, undefined],
])('on %s, indexed carving equals carving over all segments', async (_name, bodyConfig, grid) => {
  const layers = [{ type: 'noise', stack: [{ wavelength: 6000, amplitude: 900 }] }];
  const { body, ground } = await projectOf({ body: bodyConfig, layers });
  const lattice = latticeOver(body, grid, 1000);
  const style = { seed: 2, seaLevelM: null, sourceAreaM2: 2e5, channelScale: 10, meander: 1 };
  const graph = buildDrainageGraph(lattice, (places) => ground.heightsAt(places, 1), {
    ...style,
    valleyDepthM: 200,
    basinDepthM: 300,
  });
  const network = new Network(lattice, graph, ground, style, FADE);
  expect(network.levels).toHaveLength(2);
  const allOf = (depth) =>
    lattice.patches.flatMap(({ face, width }) => {
      const side = (width * 2 ** depth) / BLOCK;
      const blockAt = (_, i) => [...network.levels[depth].blocks.get(face, i % side, Math.floor(i / side))];
      return Array.from({ length: side * side }, blockAt).flat();
    });
  // On the sphere the patch holds a cube's corner. Segments of the far side, which measure as near, are left out.
  const [x, y] = [0, 1].map((axis) =>
    new Float64Array(3000).map(
      (_, i) => ((i * (axis ? 0.754877 : 0.56984)) % 1) * (grid ? 20_000 : 40) + (grid ? -2000 : 20),
    ),
  );
  const nearSide = (records) =>
    records.filter(
      (_, i) =>
        grid || records[i - (i % SEGMENT)] + records[i - (i % SEGMENT) + 1] + records[i - (i % SEGMENT) + 2] > 0,
    );
  scratch.scoped(() => {
    const samples = new Samples(body, { x, y }, 1);
    const landform = ground.evaluate(samples);
    const indexed = heightsOf(network.carved(samples, landform));
    const whole = uncarved(samples, landform, 1e9);
    carveAll(whole, nearSide(allOf(0)), 1);
    carveAll(whole, nearSide(allOf(1)), 1, 3);
    expect(Math.max(...heightsOf(whole).map((heightM, i) => Math.abs(heightM - indexed[i])))).toBeLessThan(1e-9);
    expect(indexed.filter((heightM, i) => Math.abs(heightM - landform[i]) > 1).length).toBeGreaterThan(1000);
  });
});
