import { validateBytes } from 'gltf-validator';
import { cubeCoordinate, cubeDirection } from '../../src/core/geometry/cube.ts';

/** A box that differs along every axis and in every sense, so that any turn or mirroring shows. */
export const BOX = { min: [-100, -200, -300], max: [400, 500, 600] };

export const BOX_CORNERS = Array.from({ length: 8 }, (_, corner) =>
  [0, 1, 2].map((axis) => ((corner >> axis) & 1 ? BOX.max : BOX.min)[axis]),
);

export const BOX_QUADS = [
  [0, 2, 3, 1],
  [4, 5, 7, 6],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 4, 6, 2],
  [1, 3, 7, 5],
];

export const BOX_TRIANGLES = BOX_QUADS.flatMap(([a, b, c, d]) => [
  [a, b, c],
  [a, c, d],
]);

/** The exact distance to the box's surface along a unit vector. */
export const boxRadius = (direction) =>
  Math.min(...direction.map((part, axis) => (part === 0 ? Infinity : (part > 0 ? BOX.max : BOX.min)[axis] / part)));

export const yUp = ([x, y, z]) => [x, z, -y];

export const meshOf = (points, faces) => ({
  positions: Float64Array.from(points.flat()),
  triangles: Uint32Array.from(faces.flat()),
});

export const objOf = (points, faces) =>
  [
    ...points.map((point) => `v ${point.join(' ')}\n`),
    ...faces.map((face) => `f ${face.map((vertex) => vertex + 1).join(' ')}\n`),
  ].join('');

/** Each vertex is a byte and then z, x and y as doubles; each face has a float after its corners. */
export function plyOf(points, faces, format, newline = '\n') {
  const header = [
    ...['ply', `format ${format} 1.0`, 'comment a #1 scan', `element vertex ${points.length}`, 'property uchar red'],
    ...['z', 'x', 'y'].map((axis) => `property double ${axis}`),
    ...[`element face ${faces.length}`, 'property list uint8 int32 vertex_indices', 'property float quality'],
    ...['end_header', ''],
  ].join(newline);
  const rows = [
    ...points.map(([x, y, z]) => [['Uint8', 10], ...[z, x, y].map((value) => ['Float64', value])]),
    ...faces.map((face) => [['Uint8', face.length], ...face.map((at) => ['Int32', at]), ['Float32', Number.NaN]]),
  ];
  if (format === 'ascii')
    return Buffer.from(header + rows.map((row) => row.map(([, value]) => value).join(' ')).join(newline));
  const bytesOf = ([type, value]) => {
    const bytes = Buffer.alloc(type.replace(/\D+/, '') / 8);
    new DataView(bytes.buffer)[`set${type}`](0, value, format === 'binary_little_endian');
    return bytes;
  };
  return Buffer.concat([Buffer.from(header), ...rows.flat().map(bytesOf)]);
}

/** The unit vector of every node of a cube, in ICQ order. */
export function cubeDirections(q) {
  return Array.from({ length: 6 * (q + 1) ** 2 }, (_, node) => {
    const row = Math.floor(node / (q + 1));
    const [a, b] = [node % (q + 1), row % (q + 1)].map((index) => cubeCoordinate(index, q));
    const direction = [0, 0, 0];
    cubeDirection(Math.floor(row / (q + 1)), a, b, direction);
    return direction;
  });
}

/** The volume enclosed, by the divergence theorem: negative if the mesh is inside out. */
export function volumeOf({ positions: p, triangles }) {
  let sum = 0;
  for (let at = 0; at < triangles.length; at += 3) {
    const [a, b, c] = [3 * triangles[at], 3 * triangles[at + 1], 3 * triangles[at + 2]];
    sum += p[a] * (p[b + 1] * p[c + 2] - p[b + 2] * p[c + 1]);
    sum += p[a + 1] * (p[b + 2] * p[c] - p[b] * p[c + 2]);
    sum += p[a + 2] * (p[b] * p[c + 1] - p[b + 1] * p[c]);
  }
  return sum / 6;
}

/** Whether every edge is run along exactly once in each direction. */
export function isClosed({ triangles }) {
  const edges = new Set();
  const endOf = (at) => triangles[at % 3 === 2 ? at - 2 : at + 1];
  for (let at = 0; at < triangles.length; at++) edges.add(triangles[at] * 2 ** 26 + endOf(at));
  return edges.size === triangles.length && triangles.every((start, at) => edges.has(endOf(at) * 2 ** 26 + start));
}

/** The Khronos validator's errors and warnings for a glTF or GLB file. `load` reads a file that it names. */
export async function gltfFaults(bytes, load) {
  const externalResourceFunction = async (uri) => new Uint8Array(load(decodeURIComponent(uri)));
  const { issues } = await validateBytes(new Uint8Array(bytes), { externalResourceFunction });
  return issues.messages.filter(({ severity }) => severity <= 1);
}
