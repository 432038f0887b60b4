/** A tile's triangles. A skirt hangs from its edges, and closes the gap to a neighbour of another level. */
import { clamp } from '../../../core/math/curves.ts';
import { plus, tripleAt } from '../../../core/math/rotation.ts';
import { type Layout, sideOf, type TileKey } from '../../../outputs/view/layout.ts';
import type { ViewTile } from '../../../outputs/view/tile.ts';
import { upAt } from './quadtree.ts';

/** As a share of the tile's side. */
const SKIRT_DEPTH = 0.12;
/** Where a skirt ends at the rim of a plane, and would be seen hanging. */
const RIM_SKIRT_DEPTH = 0.004;

export interface TileMesh {
  /** From the tile's centre. Nodes with no data lie at that centre, and no triangle uses them. */
  readonly positions: Float32Array;
  readonly uvs: Float32Array;
  readonly triangles: Uint16Array;
}

/** The nodes along each edge of a square of cells, going round it: north, east, south and west. */
export function edgesOf(cells: number, stride: number): number[][] {
  const side = cells + 1;
  const along = (first: number, step: number) =>
    Array.from({ length: cells / stride + 1 }, (_, index) => first + index * step * stride);
  return [along(0, 1), along(cells, side), along(side * side - 1, -1), along(cells * side, -side)];
}

/** Which of those edges are the rim of a plane's window. */
export function rimOf(layout: Layout, { root, level, i, j }: TileKey): boolean[] {
  if (layout.kind === 'globe') return [false, false, false, false];
  const across = 2 ** level;
  const [column, row] = [(root % layout.columns) * across + i, Math.floor(root / layout.columns) * across + j];
  return [row === 0, column === layout.columns * across - 1, row === layout.rows * across - 1, column === 0];
}

export const strideFor = ({ meshCells }: ViewTile, mostCells: number): number =>
  clamp(meshCells / mostCells, 1, meshCells);

export function tileMesh(layout: Layout, tile: ViewTile, mostCells: number, isInSea = false): TileMesh {
  const { meshCells, key, centre } = tile;
  const [side, stride] = [meshCells + 1, strideFor(tile, mostCells)];
  const rim = rimOf(layout, key);
  const sides = edgesOf(meshCells, stride);
  const edges = sides.filter((_, edge) => !rim[edge]);
  const onRim = new Set(sides.filter((_, edge) => rim[edge]).flat());
  const count = side * side + edges.flat().length;
  const [positions, uvs] = [new Float32Array(3 * count), new Float32Array(2 * count)];
  positions.set(tile.positions);
  for (let node = 0; node < side * side; node++) {
    uvs[2 * node] = (node % side) / meshCells;
    uvs[2 * node + 1] = Math.floor(node / side) / meshCells;
  }
  const triangles: number[] = [];
  const add = (a: number, b: number, c: number) => {
    if (!Number.isNaN(positions[3 * a + 2] + positions[3 * b + 2] + positions[3 * c + 2])) triangles.push(a, b, c);
  };
  for (let row = 0; row < meshCells; row += stride) {
    for (let node = row * side; node < row * side + meshCells; node += stride) {
      const below = node + stride * side;
      add(node, below, below + stride);
      add(node, below + stride, node + stride);
    }
  }
  let hem = side * side;
  for (const edge of edges) {
    for (const [index, node] of edge.entries()) {
      const top = tripleAt(positions, node);
      // The sea beyond a plane's rim is only a backdrop, and would hide nothing that hung under it.
      const roomM = isInSea && layout.kind === 'plane' ? Math.abs(centre[2] + top[2]) : Infinity;
      const depthM = Math.min(roomM, (onRim.has(node) ? RIM_SKIRT_DEPTH : SKIRT_DEPTH) * sideOf(layout, key));
      positions.set(plus(top, upAt(layout, plus(centre, top)), -depthM), 3 * hem);
      uvs.copyWithin(2 * hem, 2 * node, 2 * node + 2);
      if (index > 0) {
        add(edge[index - 1], node, hem);
        add(edge[index - 1], hem, hem - 1);
      }
      hem++;
    }
  }
  return { positions: positions.map((value) => value || 0), uvs, triangles: Uint16Array.from(triangles) };
}
