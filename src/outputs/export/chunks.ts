/** A tile of samples as a mesh. With `hasHoles`, triangles that touch a sample with no data are left out. */
import { overlapOf, type Tile } from '../../core/geometry/grid.ts';
import { gltfMeshOf } from '../../formats/mesh/scene-gltf.ts';
import { simplified, simplifiedEdge } from '../../formats/mesh/simplify.ts';
import { gridLayer } from '../../formats/mesh/usd.ts';
import { png } from '../../formats/png.ts';
import { planesOf, type SheetReader } from './blocks.ts';
import type { Edges } from './horizon.ts';
import { eastOf, northOf } from './sheet.ts';

/** To the simplifier a hole is a pit so deep that no triangle can span its edge. */
const HOLE_DEPTH_M = 1e7;

function withoutHoles(triangles: Uint32Array, isHole: (vertex: number) => boolean): Uint32Array {
  const touches = (at: number) => isHole(triangles[at]) || isHole(triangles[at + 1]) || isHole(triangles[at + 2]);
  return triangles.filter((_, corner) => !touches(corner - (corner % 3)));
}

/** Each square is split from north-west to south-east, as boulders expect. */
export function gridText(tile: Tile, heightsM?: Float64Array): string {
  const { width, height } = tile;
  const triangles = new Uint32Array(6 * (width - 1) * (height - 1));
  for (let square = 0; square < triangles.length / 6; square++) {
    const at = square + Math.floor(square / (width - 1));
    triangles.set([at, at + width, at + width + 1, at, at + width + 1, at + 1], 6 * square);
  }
  const uvs = uvsOf(tile, countingTo(width * height)).map((value, at) => (at % 2 === 1 ? 1 - value : value));
  return gridLayer(heightsM ? withoutHoles(triangles, (at) => Number.isNaN(heightsM[at])) : triangles, uvs);
}

/** Vertices for some of a tile's samples. Slopes reach into the next tile, so that normals agree along an edge. */
export function verticesOf(
  reader: SheetReader,
  tile: Tile,
  hasHoles: boolean,
  samples = countingTo(tile.width * tile.height),
) {
  const [{ sheet }, { voidM }] = [reader, reader.range];
  const [column, row] = [Math.max(0, tile.column - 1), Math.max(0, tile.row - 1)];
  const width = Math.min(sheet.grid.width, tile.column + tile.width + 1) - column;
  const height = Math.min(sheet.grid.height, tile.row + tile.height + 1) - row;
  const heightsM = reader.heights({ column, row, width, height }, hasHoles ? Number.NaN : voidM);
  const stepTo = (isInside: boolean, at: number) => (isInside && !Number.isNaN(heightsM[at]) ? 1 : 0);
  const [positions, normals] = [new Float64Array(3 * samples.length), new Float32Array(3 * samples.length)];
  for (let vertex = 0; vertex < samples.length; vertex++) {
    const i = tile.column - column + (samples[vertex] % tile.width);
    const j = tile.row - row + Math.floor(samples[vertex] / tile.width);
    const at = j * width + i;
    const west = stepTo(i > 0, at - 1);
    const east = stepTo(i < width - 1, at + 1);
    const north = stepTo(j > 0, at - width);
    const south = stepTo(j < height - 1, at + width);
    const x = (heightsM[at - west] - heightsM[at + east]) / ((west + east) * sheet.spacingM) || 0;
    const y = (heightsM[at + south * width] - heightsM[at - north * width]) / ((north + south) * sheet.spacingM) || 0;
    const z = 1 / Math.sqrt(1 + x * x + y * y);
    positions[3 * vertex] = eastOf(sheet, column + i);
    positions[3 * vertex + 1] = northOf(sheet, row + j);
    positions[3 * vertex + 2] = Number.isNaN(heightsM[at]) ? voidM : heightsM[at];
    normals[3 * vertex] = x * z;
    normals[3 * vertex + 1] = y * z;
    normals[3 * vertex + 2] = z;
  }
  return { positions, normals };
}

export const countingTo = (count: number): Uint32Array => new Uint32Array(count).map((_, index) => index);

/** Each sample lies on the centre of its own texel. v runs down the image. */
function uvsOf({ width, height }: Tile, samples: Uint32Array): Float32Array {
  const uvs = new Float32Array(2 * samples.length);
  for (let vertex = 0; vertex < samples.length; vertex++) {
    uvs[2 * vertex] = ((samples[vertex] % width) + 0.5) / width;
    uvs[2 * vertex + 1] = (Math.floor(samples[vertex] / width) + 0.5) / height;
  }
  return uvs;
}

export const textureOf = (reader: SheetReader, tile: Tile) =>
  png(tile, 'rgb', reader.pixels(tile, planesOf('colour', 3)));

export function gltfChunk(reader: SheetReader, tile: Tile, hasHoles: boolean, errorM: number) {
  const holeM = reader.range.voidM - HOLE_DEPTH_M;
  const heightsM = reader.heights(tile, hasHoles ? holeM : undefined);
  const isHoled = heightsM.includes(holeM);
  const { samples, triangles: all } = simplified(heightsM, tile.width, errorM, isHoled ? holeM : undefined);
  const triangles = isHoled ? withoutHoles(all, (at) => heightsM[samples[at]] === holeM) : all;
  if (triangles.length === 0) return undefined;
  const vertices = {
    ...verticesOf(reader, tile, hasHoles, samples),
    positionOf: countingTo(samples.length),
    uvs: uvsOf(tile, samples),
  };
  return { mesh: gltfMeshOf({ ...vertices, groups: [{ material: 0, triangles }] }), png: textureOf(reader, tile) };
}

/** The vertices that chunks have along the sheet's four edges: all the samples, or those that simplifying keeps. */
export function edgesOf(reader: SheetReader, chunks: Tile[], hasHoles: boolean, errorM?: number): Edges {
  const { width, height } = reader.sheet.grid;
  const holeM = reader.range.voidM - HOLE_DEPTH_M;
  const borders = [
    { column: 0, row: 0, width, height: 1 },
    { column: width - 1, row: 0, width: 1, height },
    { column: 0, row: height - 1, width, height: 1 },
    { column: 0, row: 0, width: 1, height },
  ];
  return borders.map((border, side) => {
    const lines = chunks.map((chunk) => overlapOf(chunk, border)).filter((line) => line.width * line.height > 1);
    const vertices = lines.flatMap((line, index) => {
      const heightsM = reader.heights(line, hasHoles ? holeM : undefined);
      const all = errorM === undefined ? countingTo(heightsM.length) : simplifiedEdge(heightsM, errorM);
      const samples = all.subarray(index > 0 ? 1 : 0);
      const { positions, normals } = verticesOf(reader, line, hasHoles, samples);
      return [...samples].map((sample, at) => [
        ...positions.subarray(3 * at, 3 * at + 2),
        heightsM[sample] === holeM ? Number.NaN : positions[3 * at + 2],
        ...normals.subarray(3 * at, 3 * at + 3),
      ]);
    });
    return side < 2 ? vertices : vertices.reverse();
  });
}
