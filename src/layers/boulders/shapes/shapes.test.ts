import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BOX_CORNERS, BOX_TRIANGLES, isClosed, meshOf, volumeOf } from '../../../../test/support/meshes.ts';
import { boundsOf } from '../../../core/geometry/triangle-mesh.ts';
import { composed, cross, plus, tripleAt, turnAbout, UP, unit } from '../../../core/math/rotation.ts';
import { baked } from '../../../formats/mesh/model.ts';
import { carve } from './carve.ts';
import { clipped } from './clip.ts';
import { centreOfMass, settled } from './settle.ts';
import { shapesSchema } from './styles.ts';

const DEFAULTS = shapesSchema.parse({ subdivisions: 2 });
const both = (value) => ({ min: value, max: value });
const PLAIN = { intermediate: both(0.8), short_axis: both(0.5), noise_amplitude: 0 };
const carved = (style, more = {}) => carve(shapesSchema.parse({ styles: [{ ...PLAIN, ...style }], ...more }), 1);
const angle = fc.integer({ min: -314, max: 314 }).map((hundredths) => hundredths / 100);

test.each([
  [{ solid: 'cube' }, 1],
  [{ solid: 'prism' }, 1 / 2],
  [{ solid: 'pyramid' }, 1 / 3],
  [{ solid: 'tetrahedron' }, 1 / 6],
  [{ solid: 'icosahedron', rounding: both(1) }, Math.PI / 6],
])('%j fills its share of its box', (style, share) => {
  const mesh = carved(style);
  expect(boundsOf(mesh.positions).max).toEqual([0.5, 0.4, 0.25].map((half) => expect.closeTo(half, 12)));
  expect(volumeOf(mesh) / 0.4).toBeCloseTo(share, style.rounding ? 2 : 9);
});

test('fractures and weathering each take rock away', () => {
  const cube = { solid: 'cube', edge_softness: both(0.1) };
  expect(volumeOf(carved(cube, { weathering: 0 }))).toBeCloseTo(0.4, 9);
  expect(volumeOf(carved(cube))).toBeLessThan(0.39);
  expect(volumeOf(carved({ solid: 'cube', min_fractures: 6, max_fractures: 6 }))).toBeLessThan(0.36);
});

test('every shape is closed, faces outward, and is parted whole by any plane', () => {
  const property = fc.property(
    fc.integer(),
    angle,
    angle,
    fc.constantFrom(0, 1, 20),
    (hash, tilt, shift, weathering) => {
      const mesh = carve({ ...DEFAULTS, weathering }, hash);
      const normal = unit([Math.cos(tilt), Math.sin(tilt), shift]);
      const parts = [1, -1].map((sign) =>
        clipped(mesh, { normal: normal.map((v) => sign * v), distance: (sign * shift) / 20 }),
      );
      expect([mesh, ...parts].map(isClosed)).toEqual([true, true, true]);
      expect(volumeOf(mesh)).toBeGreaterThan(0.01);
      expect((volumeOf(parts[0]) + volumeOf(parts[1])) / volumeOf(mesh)).toBeCloseTo(1, 1);
    },
  );
  fc.assert(property, { numRuns: 30 });
});

test('a box has its centre of mass in its middle, and settles flat', () => {
  const model = meshOf(BOX_CORNERS, BOX_TRIANGLES);
  expect(centreOfMass(model)).toEqual([150, 150, 150].map((part) => expect.closeTo(part, 9)));
  for (const lean of [0, 0.3, -0.5]) {
    const rotation = settled({ model, scale: [1, 1, 1], rotation: turnAbout([1, 0, 0], lean) });
    expect(rotation[2][2]).toBeCloseTo(1, 9);
  }
});

test('however it is dropped, a rock ends with its centre of mass over three or more feet', () => {
  const property = fc.property(fc.integer(), angle, angle, (hash, roll, pitch) => {
    const model = carve(DEFAULTS, hash);
    const rock = {
      model,
      scale: [2, 2, 1.5],
      rotation: composed(turnAbout([1, 0, 0], roll), turnAbout([0, 1, 0], pitch)),
    };
    const mesh = baked({ ...rock, rotation: settled(rock), offset: [0, 0, 0] });
    const floor = boundsOf(mesh.positions).min[2];
    const feet = Array.from({ length: mesh.positions.length / 3 }, (_, i) => tripleAt(mesh.positions, i))
      .filter((vertex) => vertex[2] < floor + 1e-6)
      .map((vertex) => cross(UP, plus(vertex, centreOfMass(mesh), -1)));
    const azimuths = feet.map(([x, y]) => Math.atan2(y, x)).sort((one, other) => one - other);
    const gaps = azimuths.map((azimuth, i) => (azimuths[i + 1] ?? azimuths[0] + 2 * Math.PI) - azimuth);
    expect(Math.max(...gaps)).toBeLessThan(Math.PI + 1e-6);
  });
  fc.assert(property, { numRuns: 80 });
});
