// Prints fastnoise-lite's seconds for so many samples of 8-octave Perlin noise, scaled from its quickest of three grids.
import FastNoiseLite from 'fastnoise-lite';

const [body, samples] = process.argv.slice(2);
const SIDE = 256;
const noise = new FastNoiseLite();
noise.SetNoiseType(FastNoiseLite.NoiseType.Perlin);
noise.SetFractalType(FastNoiseLite.FractalType.FBm);
noise.SetFractalOctaves(8);
noise.SetFrequency(0.001);
const sample = body === 'plane' ? (x, y) => noise.GetNoise(x, y) : (x, y) => noise.GetNoise(x, y, 0.3 * x);
const out = new Float32Array(SIDE * SIDE);

function fillRow(y) {
  for (let x = 0; x < SIDE; x++) out[y * SIDE + x] = sample(x, y);
}

function gridSeconds() {
  const start = process.cpuUsage();
  for (let y = 0; y < SIDE; y++) fillRow(y);
  return process.cpuUsage(start).user / 1e6;
}

console.log(Math.min(gridSeconds(), gridSeconds(), gridSeconds()) * (samples / out.length));
