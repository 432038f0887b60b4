import { cubeNodeCount } from '../../core/geometry/cube.ts';
import { splitQuad, type TriangleMesh } from '../../core/geometry/triangle-mesh.ts';
import { formatNumber } from '../../core/input/errors.ts';
import type { InputFile } from '../../core/input/files.ts';
import { NumberList } from './number-list.ts';
import { quoted, Words } from './words.ts';

export const MAX_Q = 4096;

function readQ(words: Words): number {
  const first = words.nextLine() ? words.word() : '';
  const q = Number(first);
  if (!Number.isInteger(q) || q < 1 || q > MAX_Q || words.hasWord()) {
    const found = quoted(`${first} ${words.word()}`.trim());
    words.fail(`an ICQ file starts with a line holding only Q, a whole number from 1 to ${MAX_Q}, not ${found}`);
  }
  return q;
}

/** A model in Gaskell's implicitly connected quadrilateral format, in the file's own units. */
export function readIcq(file: InputFile): TriangleMesh & { q: number } {
  const words = new Words(file, true);
  const q = readQ(words);
  const needed = `Q = ${q} needs ${formatNumber(cubeNodeCount(q))} lines of vertices`;
  const list = new NumberList(Float64Array);
  for (let node = 0; node < cubeNodeCount(q); node++) {
    if (!words.nextLine()) words.fail(`${needed}, but the file ends after ${formatNumber(node)}`);
    for (let axis = 0; axis < 3; axis++) list.push(words.number('a coordinate'));
  }
  if (words.nextLine()) words.fail(`${needed}, but the file has more`);

  const positions = list.values;
  const triangles = new Uint32Array(36 * q * q);
  for (let face = 0, at = 0; face < 6; face++) {
    for (let j = 0; j < q; j++) {
      for (let i = 0; i < q; i++, at += 6) {
        const node = (face * (q + 1) + j) * (q + 1) + i;
        splitQuad(positions, node, node + q + 1, node + q + 2, node + 1, triangles, at);
      }
    }
  }
  return { positions, triangles, q };
}
