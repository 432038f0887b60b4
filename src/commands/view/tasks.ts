/** What workers do for the 3D view. */

import { Latest } from '../../core/cache.ts';
import { configScene } from '../../outputs/view/config-scene.ts';
import type { TileKey } from '../../outputs/view/layout.ts';
import { packTiles } from '../../outputs/view/packing.ts';
import type { ViewScene } from '../../outputs/view/scene.ts';
import { viewTile } from '../../outputs/view/tile.ts';
import { DiskFiles } from '../../runtime/disk.ts';
import { type Draft, openDraft } from './draft.ts';

/** A thread opens each scene once, and knows it again by its id. */
export interface SceneHandle {
  readonly id: string;
  readonly draft: Draft;
}

/** `paths` are those of a config's input files, by their names in it. */
async function open(draft: Draft): Promise<{ scene: ViewScene; paths: Map<string, string> }> {
  const files = new DiskFiles(draft.folder);
  const scene = await configScene(await openDraft(draft, files));
  return { scene, paths: new Map(Array.from(files.named, ([typed, { name }]) => [typed, name])) };
}

const scenes = new Latest<string, ReturnType<typeof open>>(2);

const sceneOf = ({ id, draft }: SceneHandle) => scenes.get(id) ?? scenes.set(id, open(draft));

export async function viewOutline(handle: SceneHandle) {
  const { scene, paths } = await sceneOf(handle);
  return { outline: scene.outline, paths };
}

export async function viewSun({ handle, x, y, time }: { handle: SceneHandle; x: number; y: number; time: string }) {
  const { sunAt } = await import('../../surface/sky.ts');
  const { azimuthDegrees, elevationDegrees } = await sunAt((await sceneOf(handle)).scene.body, x, y, time);
  return { azimuthDegrees, elevationDegrees };
}

export async function viewTiles({ handle, keys, cells }: { handle: SceneHandle; keys: TileKey[]; cells: number }) {
  const { scene } = await sceneOf(handle);
  return packTiles(keys.map((key) => viewTile(scene, key, cells)));
}
