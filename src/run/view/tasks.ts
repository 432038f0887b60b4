/** What workers do for the 3D view. */
import { configScene } from '../../config/view-scene.ts';
import { Cache } from '../../math/cache.ts';
import type { TileKey } from '../../outputs/view/layout.ts';
import { packTiles } from '../../outputs/view/packing.ts';
import type { ViewScene } from '../../outputs/view/scene.ts';
import { viewTile } from '../../outputs/view/tile.ts';
import { type Draft, openDraft } from './draft.ts';

export type SceneSource = { readonly draft: Draft } | { readonly bakeFolder: string };

/** A thread opens each scene once, and knows it again by its id. */
export interface SceneHandle {
  readonly id: string;
  readonly source: SceneSource;
}

const scenes = new Cache<string, Promise<ViewScene>>(2);

const open = async (source: SceneSource): Promise<ViewScene> =>
  'draft' in source
    ? configScene(await openDraft(source.draft))
    : (await import('./bake-scene.ts')).bakeScene(source.bakeFolder);

const sceneOf = ({ id, source }: SceneHandle) => scenes.get(id) ?? scenes.set(id, open(source));

export const viewOutline = async (handle: SceneHandle) => (await sceneOf(handle)).outline;

export async function viewTiles({ handle, keys, cells }: { handle: SceneHandle; keys: TileKey[]; cells: number }) {
  const scene = await sceneOf(handle);
  return packTiles(keys.map((key) => viewTile(scene, key, cells)));
}
