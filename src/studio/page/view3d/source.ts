import type { TileKey } from '../../../outputs/view/layout.ts';
import { unpackTiles } from '../../../outputs/view/packing.ts';
import type { SceneOutline } from '../../../outputs/view/scene.ts';
import type { ViewTile } from '../../../outputs/view/tile.ts';
import type { Sun } from '../../../surface/lighting.ts';
import type { OpenScene } from '../../shared/view-messages.ts';
import { api, request } from '../api.ts';

/** Where a scene's tiles come from. */
export interface TileSource {
  readonly outline: SceneOutline;
  /** How many requests are worked on at once. */
  readonly lanes: number;
  /** Whether finished tiles are so cheap that a draft would only flicker. */
  readonly isInstant?: boolean;
  /** The sun over a place at a UTC date, where the source can tell. */
  sunAt?(x: number, y: number, time: string): Promise<Sun>;
  tiles(keys: TileKey[], cells: number): Promise<ViewTile[]>;
}

export type ServerSource = TileSource & { readonly scene: OpenScene };

/** A scene that the server's threads evaluate. */
export async function serverSource(route: string, body: object): Promise<ServerSource> {
  const scene = await api<OpenScene>('POST', route, body);
  const { id, outline, lanes } = scene;
  const tiles = async (keys: TileKey[], cells: number) =>
    unpackTiles(await (await request('POST', 'view/tiles', { id, keys, cells })).arrayBuffer());
  const sunAt = (x: number, y: number, time: string) => api<Sun>('POST', 'view/sun', { id, x, y, time });
  return { scene, outline, lanes, tiles, sunAt };
}
