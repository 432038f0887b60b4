import { loadTerrain } from '../../src/index.ts';
import { rootCount } from '../../src/outputs/view/layout.ts';
import { unpacked } from '../../src/outputs/view/packing.ts';
import type { ViewTile } from '../../src/outputs/view/tile.ts';
import type { OpenLand } from '../../src/studio/shared/view-messages.ts';

type Send = (route: string, body: object) => Promise<Response>;

/** The live land of the open world, as tiles over all of it. */
export async function liveLand(send: Send, mayBeRough: boolean) {
  const land: OpenLand = await (await send('view/land', { mayBeRough })).json();
  const keys = Array.from({ length: rootCount(land.outline.layout) }, (_, root) => ({ root, level: 0, i: 0, j: 0 }));
  const packed = await (await send('view/tiles', { id: land.id, keys, cells: 64 })).arrayBuffer();
  return { ...land, tiles: unpacked<ViewTile[]>(packed) };
}

/** Pearson's, of those tiles' heights with a bake's own at the same points, wherever either is land. */
export async function correlationWithBake(tiles: ViewTile[], bakeFolder: string, bakeCellM: number): Promise<number> {
  const terrain = await loadTerrain(bakeFolder, { detail: false });
  const pairs = tiles.flatMap(({ heightsM, positions, centre }) => {
    const [xs, ys] = [0, 1].map((axis) => Array.from(heightsM, (_, node) => centre[axis] + positions[3 * node + axis]));
    const bakedM = terrain.heightsAt(xs, ys, bakeCellM);
    return Array.from(heightsM, (heightM, node) => [Math.max(0, heightM), Math.max(0, bakedM[node])]);
  });
  const land = pairs.filter(([live, baked]) => live + baked > 0);
  const mean = (of: (pair: number[]) => number) => land.reduce((sum, pair) => sum + of(pair), 0) / land.length;
  const covariance = (a: number, b: number) =>
    mean((pair) => pair[a] * pair[b]) - mean((pair) => pair[a]) * mean((pair) => pair[b]);
  return covariance(0, 1) / Math.sqrt(covariance(0, 0) * covariance(1, 1));
}
