// A lidar's scan from a mast 2 m over craters and rocks, beside a plain march in steps of half a spacing.
import { createTerrain } from '../../src/browser.ts';
import { bestSeconds, report } from '../measure.ts';

const [SPACING_M, RANGE_M, RAYS] = [0.05, 200, 10_000];
const terrain = await createTerrain({
  schema_version: 1,
  layers: [
    { type: 'noise', stack: [{ wavelength: 200, amplitude: 3, octaves: 8 }] },
    { type: 'craters', min_diameter: 1, max_diameter: 60 },
    { type: 'boulders', sizes: { type: 'power_law', coefficient: 0.01 }, min_diameter: 0.1, max_diameter: 3 },
  ],
});
const from = [0, 0, terrain.heightAt(0, 0, SPACING_M) + 2];
const rays = Array.from({ length: RAYS }, (_, i) => {
  const [azimuth, dip] = [(2 * Math.PI * i) / RAYS, (0.4 * ((i % 32) + 0.5)) / 32];
  const direction = [Math.sin(azimuth) * Math.cos(dip), Math.cos(azimuth) * Math.cos(dip), -Math.sin(dip)];
  return { from, direction, maxDistanceM: RANGE_M };
});

function plainMarch({ direction }: (typeof rays)[number]): void {
  for (let first = 0; first * SPACING_M < 2 * RANGE_M; first += 256) {
    const [xs, ys, zs] = direction.map((share, axis) =>
      Array.from({ length: 256 }, (_, step) => from[axis] + (share * (first + step) * SPACING_M) / 2),
    );
    if (terrain.heightsAt(xs, ys, SPACING_M).some((heightM, step) => heightM >= zs[step])) return;
  }
}

const some = rays.filter((_, i) => i % 33 === 0);
const eachUs = (count: number, work: () => unknown) => (1e6 * bestSeconds(work)) / count;
const togetherUs = eachUs(RAYS, () => terrain.raycastAll(rays, SPACING_M));
const aloneUs = eachUs(some.length, () => some.map((ray) => terrain.raycast(ray, SPACING_M)));
const plainUs = eachUs(some.length, () => some.map(plainMarch));
report('a ray of a scan', togetherUs, 'µs');
report('a ray by itself', aloneUs, 'µs');
report('a scan against the plain march', plainUs / togetherUs, 'times as fast');
