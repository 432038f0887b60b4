import { expect, test } from 'vitest';
import { cubeDirections } from '../../../test/support/meshes.ts';
import { lunarLambert, towardSun } from '../../surface/lighting.ts';
import { globeQ, globeScene, meridianCount, sightsIn, sweepMeridians } from './globe.ts';

const size = 128;
const q = globeQ(size);
const directions = cubeDirections(q);

/** The picture, as brightness at a place given in metres right of and above its centre. */
function picture(radiusOf, view) {
  const surface = { q, radiiM: Float32Array.from(directions, radiusOf) };
  const scene = globeScene(surface, { size, ...view }, (bytes) => new ArrayBuffer(bytes));
  sweepMeridians(scene, 0, meridianCount(q));
  const { pixels, cosIncidence, cosEmission, sunlight } = sightsIn(scene, {
    column: 0,
    row: 0,
    width: size,
    height: size,
  });
  const brightness = new Float32Array(size * size);
  for (const [i, pixel] of pixels.entries())
    brightness[pixel] = 0.001 + lunarLambert(65)(cosIncidence[i], cosEmission[i]) * sunlight[i];
  const pixel = (metres) => Math.floor(size / 2 + metres / scene.pixelM);
  return { brightness, pixelM: scene.pixelM, at: (right, up) => brightness[pixel(-up) * size + pixel(right)] };
}

test('an ellipsoid has its exact outline and shading, and does not shadow itself', () => {
  const [a, b, c] = [200, 300, 150];
  const sun = { azimuthDegrees: 300, elevationDegrees: 25 };
  const radiusOf = ([x, y, z]) => 1 / Math.hypot(x / a, y / b, z / c);
  const { brightness, pixelM } = picture(radiusOf, { longitude: 0, latitude: 0, sun });
  const [sunY, sunZ, sunX] = towardSun(sun);
  const errors = [];
  for (const [pixel, value] of brightness.entries()) {
    const y = ((pixel % size) + 0.5 - size / 2) * pixelM;
    const z = (size / 2 - Math.floor(pixel / size) - 0.5) * pixelM;
    const reach = Math.hypot(y / b, z / c);
    // In the last two pixels before the limb the ground turns away too fast to compare.
    if (reach > 0.93 && reach < 1.03) continue;
    if (reach > 1) {
      errors.push(value > 0 ? 1 : 0);
      continue;
    }
    const normal = [Math.sqrt(1 - reach ** 2) / a, y / b ** 2, z / c ** 2];
    const [nx, ny, nz] = normal.map((part) => part / Math.hypot(...normal));
    errors.push(value > 0 ? Math.abs(value - lunarLambert(65)(nx * sunX + ny * sunY + nz * sunZ, nx)) : 1);
  }
  expect(Math.max(...errors)).toBeLessThan(0.04);
});

test.each([
  [0, 0],
  [180, 0],
  [45, 35],
  [30, 90],
  [0, -90],
])('a mesa at longitude %i, latitude %i casts a shadow of the right length', (longitude, latitude) => {
  const [lon, lat] = [longitude, latitude].map((degrees) => (degrees * Math.PI) / 180);
  const top = [Math.cos(lat) * Math.cos(lon), Math.cos(lat) * Math.sin(lon), Math.sin(lat)];
  const radiusOf = ([x, y, z]) => (x * top[0] + y * top[1] + z * top[2] > Math.cos(0.1) ? 1100 : 1000);
  const { at } = picture(radiusOf, { longitude, latitude, sun: { azimuthDegrees: 0, elevationDegrees: 35 } });
  // The ray that grazes the mesa's south rim meets the sphere where both are equally far from the sun's axis.
  const zenith = (55 * Math.PI) / 180;
  const tipM = 1000 * Math.sin(Math.asin(1.1 * Math.sin(zenith + 0.1)) - zenith);
  expect(at(0, -tipM + 45)).toBeLessThan(0.03);
  expect(at(0, -tipM - 45)).toBeGreaterThan(0.15);
  expect(at(0, tipM - 45)).toBeGreaterThan(0.5);
});
