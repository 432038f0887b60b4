import { expect, test } from 'vitest';
import { demOf, MOON, projectOf } from '../../../test/support/sites.ts';
import { meanOf } from '../../../test/support/surfaces.ts';
import { gridOf } from '../../terrain/region.ts';
import { findHorizon } from './horizon.ts';
import { castShadows } from './map-shadows.ts';

/** How much of the sun shows from each cell of a square region. */
function sunlightOver({ ground, body }, region, azimuthDegrees, elevationDegrees) {
  const grid = gridOf({ height: region.width, centre_x: 0, centre_y: 0, ...region }, body);
  const { width, height } = grid;
  const sun = { azimuthDegrees, elevationDegrees };
  const heightsM = Float32Array.from(ground.heightsOn(grid, { column: 0, row: 0, width, height }, region.pixel_size));
  const canvas = { direct: new Float32Array(width * height).fill(1) };
  const horizon = {
    row: findHorizon(ground, grid, sun, 'row', 0, width),
    column: findHorizon(ground, grid, sun, 'column', 0, height),
  };
  castShadows({ grid, light: { sun }, canvas, heightsM }, body, horizon);
  return canvas.direct;
}

const radians = (degrees) => (degrees * Math.PI) / 180;

test.each([0, 20, 90, 115, 180, 225, 270, 340])(
  'from azimuth %i, shadows are those of rays marched through the ground',
  async (azimuth) => {
    const project = await projectOf({
      layers: [{ type: 'noise', stack: [{ wavelength: 40, amplitude: 9, octaves: 3 }] }],
    });
    const side = 64;
    const sunlight = sunlightOver(project, { width: side, pixel_size: 1 }, azimuth, 9);
    const steps = Float64Array.from({ length: 120 }, (_, step) => step);
    const [east, north, rise] = [Math.sin(radians(azimuth)), Math.cos(radians(azimuth)), Math.tan(radians(9))];
    const verdicts = [];
    for (let cell = 0; cell < side * side; cell += 7) {
      const x = steps.map((step) => (cell % side) + 0.5 - side / 2 + step * east);
      const y = steps.map((step) => side / 2 - Math.floor(cell / side) - 0.5 + step * north);
      const heights = project.ground.heightsAt({ x, y }, 1);
      const hidden = Math.max(...steps.slice(1).map((step) => (heights[step] - heights[0]) / step)) - rise;
      if (Math.abs(hidden) > 0.025)
        verdicts.push({ isShaded: hidden > 0, isRight: hidden > 0 === sunlight[cell] < 0.9 });
    }
    expect(meanOf(verdicts.map(({ isShaded }) => isShaded))).toBeGreaterThan(0.2);
    expect(meanOf(verdicts.map(({ isShaded }) => isShaded))).toBeLessThan(0.9);
    expect(meanOf(verdicts.map(({ isRight }) => isRight))).toBeGreaterThan(0.99);
  },
);

/** A plateau 1,000 m high, north of a line so many metres from the origin. */
async function plateauFrom(northM, body, unit) {
  const cell = 100 / unit;
  const dem = await demOf({ left: -50 * cell, top: 600 * cell, cell, width: 100, height: 700 }, (_, y) =>
    y * unit > northM ? 1000 : 0,
  );
  return projectOf({ body, base: { type: 'raster', path: 'dem.tif', resampling: 'nearest' } }, { 'dem.tif': dem });
}

test('a cliff 20 km beyond the frame casts a penumbra as wide as the sun', async () => {
  const project = await plateauFrom(20_000, { type: 'plane' }, 1);
  const edge = (Math.atan(1000 / 20_000) * 180) / Math.PI;
  const shares = [-0.3, 0, 0.3].map((more) =>
    meanOf(sunlightOver(project, { width: 8, pixel_size: 2 }, 0, edge + more)),
  );
  expect([shares[0], shares[2]]).toEqual([0, 1]);
  expect(Math.abs(shares[1] - 0.5)).toBeLessThan(0.12);
});

test('on the Moon the same cliff at 40 km is partly below the horizon', async () => {
  const project = await plateauFrom(40_000, MOON, 30_323.35);
  const [top, angle] = [MOON.radius + 1000, 40_000 / MOON.radius];
  const edge = (Math.atan2(top * Math.cos(angle) - MOON.radius, top * Math.sin(angle)) * 180) / Math.PI;
  expect(Math.abs(meanOf(sunlightOver(project, { width: 8, pixel_size: 2 }, 0, edge)) - 0.5)).toBeLessThan(0.12);
});

test('a thin pole keeps a sharp shadow of its full length, on a slant', async () => {
  const dem = await demOf({ left: -150, top: 150, cell: 1, width: 300, height: 300 }, (x, y) =>
    Math.hypot(x + 100, y - 50) < 2.5 ? 40 : 0,
  );
  const project = await projectOf({ base: { type: 'raster', path: 'dem.tif' } }, { 'dem.tif': dem });
  const sunlight = sunlightOver(project, { width: 300, pixel_size: 1 }, 270 + 26.565, 11.31);
  const at = (along, aside) => sunlight[(100 + along + aside) * 300 + 50 + 2 * along];
  // 40 m / tan 11.31° is 200 m, which is 89 steps of √5.
  expect([at(40, 0), at(84, 0), at(84, 4), at(84, -4), at(95, 0)]).toEqual([0, 0, 1, 1, 1]);
});
