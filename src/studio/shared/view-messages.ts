import type { SceneOutline } from '../../outputs/view/scene.ts';

/** A scene that the server is ready to give tiles of. */
export interface OpenScene {
  id: string;
  outline: SceneOutline;
  /** How many requests it works on at once. */
  lanes: number;
}
