/** Stanford's polygon format (Turk 1994), as text or in either byte order. */
import type { TriangleMesh } from '../../core/geometry/triangle-mesh.ts';
import { formatNumber, InputError } from '../../core/input/errors.ts';
import { type InputFile, memoryFile } from '../../core/input/files.ts';
import { NumberList } from './number-list.ts';
import { MAX_CONCAVE_CORNERS, triangulate } from './polygon.ts';
import { quoted, Words } from './words.ts';

const MAX_HEADER_BYTES = 1 << 16;
const BLOCK_BYTES = 1 << 22;
const AXES = ['x', 'y', 'z'];
const FORMATS = ['ascii', 'binary_little_endian', 'binary_big_endian'];
const TYPES = [
  { names: ['char', 'int8'], bytes: 1, getter: 'getInt8' },
  { names: ['uchar', 'uint8'], bytes: 1, getter: 'getUint8' },
  { names: ['short', 'int16'], bytes: 2, getter: 'getInt16' },
  { names: ['ushort', 'uint16'], bytes: 2, getter: 'getUint16' },
  { names: ['int', 'int32'], bytes: 4, getter: 'getInt32' },
  { names: ['uint', 'uint32'], bytes: 4, getter: 'getUint32' },
  { names: ['float', 'float32'], bytes: 4, getter: 'getFloat32' },
  { names: ['double', 'float64'], bytes: 8, getter: 'getFloat64' },
] as const;
type NumberType = (typeof TYPES)[number];

interface Element {
  readonly name: string;
  readonly count: number;
  /** A list has a `countType`. */
  readonly properties: { name: string; type: NumberType; countType: NumberType | undefined }[];
}

/** The values after the header, in order. */
interface Values {
  read(type: NumberType): number;
  skip(type: NumberType): void;
  fail(reason: string): never;
}

function readHeader(words: Words): { format: string; elements: Element[] } {
  if (!words.nextLine() || words.word() !== 'ply') words.fail('not a PLY file, which starts with the word "ply"');
  const typeOf = (word: string) =>
    TYPES.find(({ names }) => names.some((name) => name === word)) ?? words.fail(`${quoted(word)} is not a PLY type`);
  const elements: Element[] = [];
  let format = '';
  while (words.nextLine()) {
    const keyword = words.word();
    if (keyword === 'end_header') break;
    if (keyword === 'format') format = words.word();
    if (keyword === 'element') elements.push({ name: words.word(), count: words.number('a count'), properties: [] });
    if (keyword !== 'property') continue;
    const first = words.word();
    const countType = first === 'list' ? typeOf(words.word()) : undefined;
    const type = typeOf(countType ? words.word() : first);
    elements.at(-1)?.properties.push({ name: words.word(), type, countType });
  }
  if (!FORMATS.includes(format)) words.fail(`the format must be one of ${FORMATS.join(', ')}, not ${quoted(format)}`);
  return { format, elements };
}

const CUT_SHORT = 'the file is cut short: it holds less than its header says';

function textValues(file: InputFile, headerLines: number): Values {
  const words = new Words(file);
  while (words.line < headerLines) words.nextLine();
  words.word();
  const next = () => words.hasWord() || words.nextLine() || words.fail(CUT_SHORT);
  return {
    read: () => (next() ? words.number('a number') : 0),
    // Scanners write "nan" for normals that they could not find.
    skip: () => next() && words.word(),
    fail: (reason) => words.fail(reason),
  };
}

function binaryValues(file: InputFile, start: number, isLittleEndian: boolean): Values {
  let [view, offset, at] = [new DataView<ArrayBufferLike>(new ArrayBuffer(0)), start, 0];
  const fail = (reason: string): never => {
    throw new InputError(reason, { file: file.name });
  };
  const read = ({ bytes, getter }: NumberType): number => {
    if (at + bytes > view.byteLength) {
      offset += at;
      const block = file.read(offset, BLOCK_BYTES);
      if (block.length < bytes) fail(CUT_SHORT);
      [view, at] = [new DataView(block.buffer, block.byteOffset, block.length), 0];
    }
    at += bytes;
    return view[getter](at - bytes, isLittleEndian);
  };
  return { read, skip: read, fail };
}

/** Adds an element's vertices to `positions`, or its faces to `faces`, each as a count and then its corners. */
function readElement(
  { name, count, properties }: Element,
  values: Values,
  positions: NumberList<Float64Array>,
  faces: NumberList<Float64Array>,
): void {
  const axes = properties.map((each) => (name === 'vertex' && !each.countType ? AXES.indexOf(each.name) : -1));
  const cornersAt = name === 'face' ? properties.findIndex((each) => /^vertex_ind(ex|ices)$/.test(each.name)) : -1;
  if (name === 'vertex' && ![0, 1, 2].every((axis) => axes.includes(axis))) values.fail('vertices need x, y and z');
  if (name === 'face' && count > 0 && cornersAt < 0) values.fail('faces need a list named vertex_indices');
  const point = [0, 0, 0];
  for (let row = 0; row < count && properties.length > 0; row++) {
    for (let at = 0; at < properties.length; at++) {
      const { type, countType } = properties[at];
      const length = countType ? values.read(countType) : 1;
      if (at === cornersAt) {
        if (!Number.isInteger(length) || length < 3) values.fail(`a face needs at least 3 vertices, not ${length}`);
        faces.push(length);
      }
      for (let item = 0; item < length; item++) {
        if (at === cornersAt) faces.push(values.read(type));
        else if (axes[at] >= 0) point[axes[at]] = values.read(type);
        else values.skip(type);
      }
    }
    if (name !== 'vertex') continue;
    if (!point.every(Number.isFinite)) values.fail(`vertex ${row} has a coordinate that is not a number`);
    for (const coordinate of point) positions.push(coordinate);
  }
}

/** The faces of a PLY file, in its own axes and units. */
export function readPly(file: InputFile): TriangleMesh {
  const start = file.read(0, MAX_HEADER_BYTES);
  const end = /[\r\n][ \t]*end_header[ \t]*(\r\n|\r|\n)/.exec(new TextDecoder('latin1').decode(start));
  const fail = (reason: string) => new InputError(reason, { file: file.name });
  if (!end) throw fail('not a PLY file, whose header runs from "ply" to "end_header"');
  const headerBytes = end.index + end[0].length;
  const header = new Words(memoryFile(file.name, start.subarray(0, headerBytes)));
  const { format, elements } = readHeader(header);
  const values =
    format === 'ascii' ? textValues(file, header.line) : binaryValues(file, headerBytes, format === FORMATS[1]);
  const [positions, faces] = [new NumberList(Float64Array), new NumberList(Float64Array)];
  for (const element of elements) readElement(element, values, positions, faces);
  if (faces.length === 0) throw fail('the file holds points but no faces; make a surface of them first');

  const [points, list, triangles] = [positions.values, faces.values, new NumberList(Uint32Array)];
  for (let at = 0; at < list.length; at += 1 + list[at]) {
    const corners = list.subarray(at + 1, at + 1 + list[at]);
    for (const vertex of corners) {
      if (!Number.isInteger(vertex) || vertex < 0 || 3 * vertex >= points.length)
        throw fail(`a face uses vertex ${vertex}, but the file has ${formatNumber(points.length / 3)}, counted from 0`);
      if (corners.length === 3) triangles.push(vertex);
    }
    if (corners.length > 3 && !triangulate(points, Uint32Array.from(corners), triangles))
      throw fail(`a concave face may have at most ${MAX_CONCAVE_CORNERS} vertices; export triangles`);
  }
  return { positions: points, triangles: triangles.values };
}
