import type { TriangleMesh } from '../../core/geometry/triangle-mesh.ts';
import { formatNumber, InputError } from '../../core/input/errors.ts';
import type { InputFile } from '../../core/input/files.ts';
import { viewOf } from '../../core/math/runs.ts';
import { NumberList } from './number-list.ts';
import { quoted, Words } from './words.ts';

export const STL_HEADER_BYTES = 84;
export const STL_TRIANGLE_BYTES = 50;
const PASSED_OVER = new Set(['solid', 'facet', 'outer', 'endfacet', 'endsolid', 'color']);

function readBinary(file: InputFile, count: number): Float64Array {
  const fail = (reason: string) => new InputError(reason, { file: file.name });
  const held = Math.floor((file.size - STL_HEADER_BYTES) / STL_TRIANGLE_BYTES);
  if (held < count) {
    throw fail(`cut short, or not STL: it should hold ${formatNumber(count)} triangles, but has ${formatNumber(held)}`);
  }
  const view = viewOf(file.read(STL_HEADER_BYTES, count * STL_TRIANGLE_BYTES));
  const positions = new Float64Array(9 * count);
  for (let triangle = 0; triangle < count; triangle++) {
    for (let part = 0; part < 9; part++) {
      const value = view.getFloat32(triangle * STL_TRIANGLE_BYTES + 12 + 4 * part, true);
      if (!Number.isFinite(value)) throw fail(`triangle ${triangle + 1} has a coordinate that is not a number`);
      positions[9 * triangle + part] = value;
    }
  }
  return positions;
}

function readAscii(file: InputFile): Float64Array {
  const words = new Words(file);
  const positions = new NumberList(Float64Array);
  let corners = 0;
  while (words.nextLine()) {
    const word = words.word();
    const keyword = word.toLowerCase();
    if (keyword === 'vertex') {
      for (let axis = 0; axis < 3; axis++) positions.push(words.number('a coordinate'));
      corners++;
    } else if (keyword === 'endloop') {
      if (corners !== 3) words.fail(`a facet needs 3 vertices, but this has ${corners}`);
      corners = 0;
    } else if (!PASSED_OVER.has(keyword)) words.fail(`${quoted(word)} is not an STL statement, such as "vertex"`);
  }
  if (corners > 0) words.fail('the file ends in the middle of a facet');
  return positions.values;
}

/** A binary or ASCII STL file, in its own units. Triangles share no vertices. */
export function readStl(file: InputFile): TriangleMesh {
  const header = file.read(0, STL_HEADER_BYTES);
  const count = header.length === STL_HEADER_BYTES ? viewOf(header).getUint32(80, true) : undefined;
  // Binary files may start with "solid" too, but text has no control character where their count ends.
  const isBinary = count !== undefined && header[83] < '\t'.charCodeAt(0);
  const positions = isBinary ? readBinary(file, count) : readAscii(file);
  return { positions, triangles: new Uint32Array(positions.length / 3).map((_, corner) => corner) };
}
