// Prints fastnoise-lite's nanoseconds a sample for eight octaves of Perlin noise: node peer-noise.js 2|3
import FastNoiseLite from 'fastnoise-lite';

const SIDE = 512;
const noise = new FastNoiseLite();
noise.SetNoiseType(FastNoiseLite.NoiseType.Perlin);
noise.SetFractalType(FastNoiseLite.FractalType.FBm);
noise.SetFractalOctaves(8);
noise.SetFrequency(0.001);
const sample = process.argv[2] === '2' ? (x, y) => noise.GetNoise(x, y) : (x, y) => noise.GetNoise(x, y, 0.3 * x);
const out = new Float32Array(SIDE * SIDE);

function fillRow(y) {
  for (let x = 0; x < SIDE; x++) out[y * SIDE + x] = sample(x, y);
}

function gridMs() {
  const start = performance.now();
  for (let y = 0; y < SIDE; y++) fillRow(y);
  return performance.now() - start;
}

console.log((1e6 * Math.min(gridMs(), gridMs(), gridMs())) / out.length);
