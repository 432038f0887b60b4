/** The tasks that turn a tile of samples into a mesh. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Tile } from '../../bodies/grid.ts';
import { gltfMeshOf } from '../../formats/mesh/scene-gltf.ts';
import { simplified } from '../../formats/mesh/simplify.ts';
import { chunkLayer } from '../../formats/mesh/usd.ts';
import { onFile } from '../disk.ts';
import { mapPng } from '../painted/png.ts';
import { interleaved } from './images.ts';
import { eastOf, northOf } from './sheet.ts';
import { type Spool, SpoolReader } from './spool.ts';

interface Chunk {
  readonly spool: Spool;
  readonly tile: Tile;
  readonly voidM: number;
}

/** Vertices for some of a tile's samples. Slopes reach into the next tile, so that normals agree along an edge. */
function verticesOf({ spool, tile, voidM }: Chunk, samples: Uint32Array) {
  const { sheet } = spool;
  const [column, row] = [Math.max(0, tile.column - 1), Math.max(0, tile.row - 1)];
  const width = Math.min(sheet.grid.width, tile.column + tile.width + 1) - column;
  const height = Math.min(sheet.grid.height, tile.row + tile.height + 1) - row;
  const heightsM = new SpoolReader(spool).heights({ column, row, width, height }, voidM);
  const [positions, normals] = [new Float64Array(3 * samples.length), new Float32Array(3 * samples.length)];
  for (let vertex = 0; vertex < samples.length; vertex++) {
    const i = tile.column - column + (samples[vertex] % tile.width);
    const j = tile.row - row + Math.floor(samples[vertex] / tile.width);
    const at = j * width + i;
    const west = Math.min(1, i);
    const east = Math.min(1, width - 1 - i);
    const north = Math.min(1, j);
    const south = Math.min(1, height - 1 - j);
    const x = (heightsM[at - west] - heightsM[at + east]) / ((west + east) * sheet.spacingM);
    const y = (heightsM[at + south * width] - heightsM[at - north * width]) / ((north + south) * sheet.spacingM);
    const z = 1 / Math.sqrt(1 + x * x + y * y);
    positions[3 * vertex] = eastOf(sheet, column + i);
    positions[3 * vertex + 1] = northOf(sheet, row + j);
    positions[3 * vertex + 2] = heightsM[at];
    normals[3 * vertex] = x * z;
    normals[3 * vertex + 1] = y * z;
    normals[3 * vertex + 2] = z;
  }
  return { positions, normals };
}

export const countingTo = (count: number) => new Uint32Array(count).map((_, index) => index);

/** Each sample lies on the centre of its own texel. v runs down the image. */
export function uvsOf({ width, height }: Tile, samples: Uint32Array): Float32Array {
  const uvs = new Float32Array(2 * samples.length);
  for (let vertex = 0; vertex < samples.length; vertex++) {
    uvs[2 * vertex] = ((samples[vertex] % width) + 0.5) / width;
    uvs[2 * vertex + 1] = (Math.floor(samples[vertex] / width) + 0.5) / height;
  }
  return uvs;
}

const textureOf = ({ spool, tile }: Chunk) =>
  mapPng({ width: tile.width, height: tile.height, rgb: interleaved(new SpoolReader(spool).colour(tile)) });

export async function exportGltfChunk(chunk: Chunk & { errorM: number }) {
  const { spool, tile, voidM, errorM } = chunk;
  const { samples, triangles } = simplified(new SpoolReader(spool).heights(tile, voidM), tile.width, errorM);
  const vertices = { ...verticesOf(chunk, samples), positionOf: countingTo(samples.length), uvs: uvsOf(tile, samples) };
  return { mesh: gltfMeshOf({ ...vertices, groups: [{ material: 0, triangles }] }), png: await textureOf(chunk) };
}

export async function exportUsdChunk(chunk: Chunk & { folder: string; name: string; grid: string }): Promise<void> {
  const { tile, folder, name, grid } = chunk;
  const { positions, normals } = verticesOf(chunk, countingTo(tile.width * tile.height));
  const files = {
    [`${name}.usda`]: chunkLayer(positions, normals, grid, `${name}.png`),
    [`${name}.png`]: await textureOf(chunk),
  };
  for (const [file, data] of Object.entries(files)) onFile(file, () => writeFileSync(join(folder, file), data));
}
