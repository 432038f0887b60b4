import { TILE_CELLS, type TileKey } from '../../../outputs/view/layout.ts';
import type { Overlay, OverlayAsk } from '../../../outputs/view/overlay.ts';
import { unpacked } from '../../../outputs/view/packing.ts';
import type { SceneOutline } from '../../../outputs/view/scene.ts';
import type { ViewTile } from '../../../outputs/view/tile.ts';
import type { Sun } from '../../../surface/lighting.ts';
import type { OpenScene } from '../../shared/view-messages.ts';
import { api, refusalOf, request } from '../api.ts';

/** Where a scene's tiles come from. */
export interface TileSource {
  readonly outline: SceneOutline;
  /** How many requests are worked on at once. */
  readonly lanes: number;
  /** Whether drafts are made of finished tiles, so that one scene takes the place of another without a blur. */
  readonly isSteady?: boolean;
  /** Whether a better scene is on its way, so that this one is not worth refining. */
  readonly isPassing?: boolean;
  /** The sun over a place at a UTC date, where the source can tell. */
  sunAt?(x: number, y: number, time: string): Promise<Sun>;
  overlay?(asked: OverlayAsk): Promise<Overlay>;
  tiles(keys: TileKey[], cells: number): Promise<ViewTile[]>;
}

export type ServerSource = TileSource & { readonly scene: OpenScene };

let preparing: { id: string; done: Promise<unknown> } = { id: '', done: Promise.resolve() };

/** One scene at a time, and only the latest, so that a thread is always free for the next edit's draft. */
function prepare(id: string): Promise<unknown> {
  const start = () =>
    preparing.id === id ? api('POST', 'view/prepare', { id }) : Promise.reject(refusalOf('this view is out of date'));
  preparing = { id, done: preparing.done.then(start, start) };
  return preparing.done;
}

/** A scene that the server's threads evaluate. */
export function sourceOf(scene: OpenScene): ServerSource {
  const { id, outline, lanes } = scene;
  const fetched = async <Value>(route: string, body: object) =>
    unpacked<Value>(await (await request('POST', route, { id, ...body })).arrayBuffer());
  let prepared: Promise<unknown> | undefined;
  return {
    scene,
    outline,
    lanes,
    sunAt: (x, y, time) => api<Sun>('POST', 'view/sun', { id, x, y, time }),
    overlay: (asked) => fetched('view/overlay', asked),
    async tiles(keys, cells) {
      if (scene.needsPreparing && cells === TILE_CELLS) {
        prepared ??= prepare(id);
        await prepared;
      }
      return fetched('view/tiles', { keys, cells });
    },
  };
}

export const serverSource = async (route: string, body: object): Promise<ServerSource> =>
  sourceOf(await api<OpenScene>('POST', route, body));
