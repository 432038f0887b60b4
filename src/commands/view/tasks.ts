/** What workers do for the 3D view. */

import { Latest } from '../../core/cache.ts';
import { configScene } from '../../outputs/view/config-scene.ts';
import { TILE_CELLS, type TileKey } from '../../outputs/view/layout.ts';
import type { OverlayAsk } from '../../outputs/view/overlay.ts';
import { packed } from '../../outputs/view/packing.ts';
import { viewTile } from '../../outputs/view/tile.ts';
import type { PreparedArrays } from '../../scene/prepared.ts';
import { type Draft, filesOf, openDraft } from './draft.ts';
import { roughDraft } from './rough.ts';

/** A thread opens each scene once, and knows it again by its id. */
export interface SceneHandle {
  readonly id: string;
  readonly draft: Draft;
  /** From `viewPrepare`. */
  prepared?: PreparedArrays;
}

/** `paths` are those of a config's input files, by their names in it. */
async function open(draft: Draft) {
  const files = filesOf(draft);
  const warnings: string[] = [];
  const project = await openDraft(draft, files, (message) => warnings.push(message));
  const [scene, rough] = [await configScene(project), roughDraft(draft, project)];
  return {
    project,
    warnings,
    scene,
    // A strip may be too narrow for the coarse lattice.
    roughScene: rough ? await openDraft(rough).then(configScene, () => scene) : scene,
    paths: new Map(Array.from(files.named, ([typed, { name }]) => [typed, name])),
  };
}

const scenes = new Latest<string, ReturnType<typeof open>>(2);

async function sceneOf({ id, draft, prepared = new Map() }: SceneHandle) {
  const opened = await (scenes.get(id) ?? scenes.set(id, open(draft)));
  for (const [name, arrays] of prepared) opened.project.prepared.results.set(name, arrays);
  return opened;
}

export async function viewOutline(handle: SceneHandle) {
  const { scene, roughScene, paths, project } = await sceneOf(handle);
  return { outline: scene.outline, paths, needsPreparing: roughScene !== scene && project.prepared.costNs > 0 };
}

/** Does on one thread what finished tiles would each wait for on theirs. */
export async function viewPrepare(handle: SceneHandle): Promise<PreparedArrays> {
  const { prepared } = (await sceneOf(handle)).project;
  prepared.buildAll();
  return prepared.results;
}

export async function viewSun({ handle, x, y, time }: { handle: SceneHandle; x: number; y: number; time: string }) {
  const { sunAt } = await import('../../surface/sky.ts');
  const { azimuthDegrees, elevationDegrees } = await sunAt((await sceneOf(handle)).scene.body, x, y, time);
  return { azimuthDegrees, elevationDegrees };
}

export async function viewTiles({ handle, keys, cells }: { handle: SceneHandle; keys: TileKey[]; cells: number }) {
  const { scene, roughScene } = await sceneOf(handle);
  return packed(keys.map((key) => viewTile(cells === TILE_CELLS ? scene : roughScene, key, cells)));
}

export async function viewOverlay({ handle: { id, draft }, ...asked }: OverlayAsk & { handle: SceneHandle }) {
  const { overlayOf } = await import('../../outputs/view/overlay.ts');
  // Outputs have boulders as the config gives them, and not as the view's solids.
  const { project, warnings } = await sceneOf({ id: `${id} as typed`, draft: { ...draft, hasSolidRocks: false } });
  return packed(await overlayOf(project, asked, warnings));
}
