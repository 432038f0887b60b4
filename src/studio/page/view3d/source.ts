import type { TileKey } from '../../../outputs/view/layout.ts';
import { unpackTiles } from '../../../outputs/view/packing.ts';
import type { SceneOutline } from '../../../outputs/view/scene.ts';
import type { ViewTile } from '../../../outputs/view/tile.ts';
import type { OpenScene } from '../../shared/view-messages.ts';
import { api, request } from '../api.ts';

/** Where a scene's tiles come from. */
export interface TileSource {
  readonly outline: SceneOutline;
  /** How many requests are worked on at once. */
  readonly lanes: number;
  tiles(keys: TileKey[], cells: number): Promise<ViewTile[]>;
}

/** A scene that the server's threads evaluate. */
export async function serverSource(route: string, body: object): Promise<TileSource> {
  const { id, outline, lanes } = await api<OpenScene>('POST', route, body);
  const tiles = async (keys: TileKey[], cells: number) =>
    unpackTiles(await (await request('POST', 'view/tiles', { id, keys, cells })).arrayBuffer());
  return { outline, lanes, tiles };
}
