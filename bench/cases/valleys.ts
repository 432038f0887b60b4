import { createTerrain } from '../../src/commands/create-terrain.ts';
import { bestSeconds, paceFactor, report } from '../measure.ts';

const EARTH = { type: 'sphere', radius: 6_371_000 };
const EDGE_M = (Math.PI / 2) * EARTH.radius;
const LAND = { type: 'noise', stack: [{ seed: 3, wavelength: 7e6, amplitude: 9000, octaves: 16, gain: 0.58 }] };
const SIDE = 512;

const open = (...layers) => createTerrain({ schema_version: 1, body: EARTH, layers: [LAND, ...layers] });
const valleys = (cells, more) => ({ type: 'valleys', sea_level: 300, cell_size: EDGE_M / cells, ...more });
const NO_CREEKS = { source_area: 1000 };

// The first height asked for solves the graph, the ground at its nodes included.
for (const [cells, runs, atMost] of [
  [64, 5, 0.1],
  [512, 1, 5],
]) {
  const fresh = await Promise.all(Array.from({ length: runs }, () => open(valleys(cells))));
  const seconds = bestSeconds(() => fresh.pop().heightAt(0, 10, 1e5), runs);
  report(`a 6 × ${cells}² graph, at the reference pace`, seconds * paceFactor(), 's', { atMost });
}

/** Each run is over land not yet seen, so it makes its own creeks. */
function gridNs(terrain, pixel_size) {
  const { ground } = terrain;
  const cell = pixel_size / ground.body.metresPerUnit;
  const tile = { column: 0, row: 0, width: SIDE, height: SIDE };
  let run = 0;
  const grid = () => ({ width: SIDE, height: SIDE, transform: [-6 + 3 * run++, cell, 0, 14, 0, -cell] });
  return (bestSeconds(() => ground.heightsOn(grid(), tile, pixel_size), 5) * 1e9) / SIDE ** 2;
}

const bare = await open();
for (const [label, more, atMost] of [
  ['without creeks', NO_CREEKS, 100],
  ['with five levels of creeks', {}, 400],
]) {
  const terrain = await open(valleys(256, more));
  for (const pixelM of [10, 100, 500]) {
    const ns = (gridNs(terrain, pixelM) - gridNs(bare, pixelM)) * paceFactor();
    report(`carving at ${pixelM} m ${label}`, ns, 'ns', { atMost });
  }
}
