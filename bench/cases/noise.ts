import { threadScratch } from '../../src/core/kernels/memory.ts';
import { Fractal, geometricOctaves } from '../../src/core/kernels/noise.ts';
import { bestSeconds, peerNoiseNs, report, reportCommand, scratchFolder } from '../measure.ts';

const scratch = threadScratch();

const SIDE = 256;
const TILES = 20;
const octaves = geometricOctaves(1000, 100, 8);
const out = scratch.array(Float64Array, SIDE * SIDE).fill(0);

function filled(length, value) {
  const values = scratch.array(Float64Array, length);
  values.set(values.map((_, i) => value(i)));
  return values;
}

function compare(label, dimensions, tile, atLeast) {
  const tiles = () => Array.from({ length: TILES }, tile);
  const peerBeforeNs = peerNoiseNs(dimensions);
  const nanoseconds = (bestSeconds(tiles, 5) * 1e9) / (TILES * out.length);
  const peerNs = Math.min(peerBeforeNs, peerNoiseNs(dimensions));
  report(`8 octaves on ${label}, a sample`, nanoseconds, 'ns');
  report(`8 octaves on ${label}, against fastnoise-lite`, peerNs / nanoseconds, 'times', { atLeast });
}

const plane = new Fractal({ seed: 1, dimensions: 2, octaves });
const axes = { xs: filled(SIDE, (i) => i), ys: filled(SIDE, (i) => -i) };
compare('a plane', 2, () => plane.addOnGrid(scratch, axes, out), 30);

const RADIUS_M = 1_737_400;
const longitude = (i) => 0.4 + (i % SIDE) / RADIUS_M;
const latitude = (i) => 0.7 - Math.floor(i / SIDE) / RADIUS_M;
const points = {
  x: filled(out.length, (i) => RADIUS_M * Math.cos(latitude(i)) * Math.cos(longitude(i))),
  y: filled(out.length, (i) => RADIUS_M * Math.cos(latitude(i)) * Math.sin(longitude(i))),
  z: filled(out.length, (i) => RADIUS_M * Math.sin(latitude(i))),
};
const space = new Fractal({ seed: 1, dimensions: 3, octaves });
compare('a sphere', 3, () => space.addAtPoints(scratch, points, out), 13);

reportCommand('noise.json', ['bench/configs/noise.json', '--output-dir', scratchFolder()], {
  seconds: 1.5,
  megabytes: 400,
});
