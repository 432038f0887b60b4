import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BOX_CORNERS, BOX_TRIANGLES, boxRadius, cubeDirections, meshOf } from '../../../test/support/meshes.ts';
import { resampleRadially } from './radial-grid.ts';

function resample(points, faces, q) {
  const warnings = [];
  return { ...resampleRadially(meshOf(points, faces), q, (message) => warnings.push(message)), warnings };
}

const worstError = ({ q, radiiM }, exact) =>
  Math.max(...cubeDirections(q).map((direction, node) => Math.abs(radiiM[node] / exact(direction) - 1)));

test('a box turned any way, and wound either way, gives its exact radii', () => {
  const angle = fc.double({ min: -4, max: 4, noNaN: true });
  const spin = ([x, y, z], by) => [x * Math.cos(by) - y * Math.sin(by), x * Math.sin(by) + y * Math.cos(by), z];
  const tilt = ([x, y, z], by) => [x, ...spin([y, z, 0], by).slice(0, 2)];
  fc.assert(
    fc.property(angle, angle, fc.integer({ min: 1, max: 12 }), fc.nat(4095), (yaw, pitch, q, flips) => {
      const points = BOX_CORNERS.map((point) => tilt(spin(point, yaw), pitch));
      const faces = BOX_TRIANGLES.map((face, n) => ((flips >> n) & 1 ? face.toReversed() : face));
      const grid = resample(points, faces, q);
      expect(worstError(grid, (direction) => boxRadius(spin(tilt(direction, -pitch), -yaw)))).toBeLessThan(1e-7);
      expect(grid.warnings).toEqual([]);
    }),
  );
});

test('rays exactly through vertices and edges hit, and faces agree on shared nodes to the bit', () => {
  const points = [0, 1, 2].flatMap((axis) => [1, -1].map((sign) => [0, 0, 0].with(axis, sign)));
  const faces = [0, 1].flatMap((x) => [2, 3].flatMap((y) => [4, 5].map((z) => [x, y, z])));
  const grid = resample(points, faces, 8);
  expect(worstError(grid, (direction) => 1 / direction.reduce((sum, part) => sum + Math.abs(part), 0))).toBeLessThan(
    1e-8,
  );
  const nodes = new Set(cubeDirections(8).map((direction, node) => `${direction} ${grid.radiiM[node]}`));
  expect(nodes.size).toBe(6 * 64 + 2);
});

test('hairline cracks are closed', () => {
  const cube = BOX_CORNERS.map((point) => point.map(Math.sign));
  const shrunk = BOX_TRIANGLES.flatMap((face) =>
    face.map((vertex) =>
      cube[vertex].map((part, axis) => part + 1e-6 * face.reduce((sum, other) => sum + cube[other][axis] - part, 0)),
    ),
  );
  const grid = resample(shrunk, [shrunk.map((_, vertex) => vertex)], 4);
  expect(worstError(grid, (direction) => 1 / Math.max(...direction.map(Math.abs)))).toBeLessThan(1e-9);
});

test('the outermost of several surfaces is kept, with a warning', () => {
  const inner = BOX_CORNERS.map((point) => point.map((part) => part / 2));
  const faces = [...BOX_TRIANGLES, ...BOX_TRIANGLES.map((face) => face.map((vertex) => vertex + 8))];
  for (const points of [BOX_CORNERS.concat(inner), inner.concat(BOX_CORNERS)]) {
    const grid = resample(points, faces, 6);
    expect(worstError(grid, boxRadius)).toBeLessThan(1e-7);
    expect(grid.warnings).toEqual([expect.stringMatching(/not star-shaped: 100%/)]);
  }
});

test('a hole is refused, with its place', () => {
  expect(() => resample(BOX_CORNERS, BOX_TRIANGLES.toSpliced(2, 1), 8)).toThrow(/has holes.*latitude [3-8]\d/);
});

test.each([100, 101, 1e6])('a box moved %i m, off its origin, is refused', (shift) => {
  const points = BOX_CORNERS.map(([x, y, z]) => [x + shift, y, z]);
  expect(() => resample(points, BOX_TRIANGLES, 8)).toThrow(/does not enclose its origin/);
});
