import fc from 'fast-check';
import { expect, test } from 'vitest';
import { cubeCoordinate, cubeDirection, cubeLocate } from './cube.ts';

function node(face, i, j, q) {
  const direction = [0, 0, 0];
  cubeDirection(face, cubeCoordinate(i, q), cubeCoordinate(j, q), direction);
  return direction;
}

test('the first nodes are those of an ICQ file', () => {
  const rounded = (vector) => vector.map((value) => Number(value.toFixed(5)));
  expect(rounded(node(0, 0, 0, 4))).toEqual([-0.57735, 0.57735, 0.57735]);
  expect(rounded(node(0, 1, 0, 4))).toEqual([-0.28108, 0.6786, 0.6786]);
});

test.each([1, 4, 7, 10])('faces share the bits of their common nodes, at Q = %i', (q) => {
  const distinct = new Set();
  for (let face = 0; face < 6; face++) {
    for (let j = 0; j <= q; j++) {
      for (let i = 0; i <= q; i++)
        distinct.add(new BigUint64Array(Float64Array.from(node(face, i, j, q)).buffer).join());
    }
  }
  expect(distinct.size).toBe(6 * q * q + 2);
});

test('locating a direction undoes making it', () => {
  const inside = fc.double({ min: -0.999, max: 0.999, noNaN: true });
  fc.assert(
    fc.property(fc.nat(5), inside, inside, (face, a, b) => {
      const out = [0, 0, 0];
      cubeDirection(face, a, b, out);
      cubeLocate(7 * out[0], 7 * out[1], 7 * out[2], out);
      expect(out).toEqual([face, expect.closeTo(a, 12), expect.closeTo(b, 12)]);
    }),
  );
});
