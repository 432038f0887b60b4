import type { SceneOutline } from '../../outputs/view/scene.ts';

/** A scene that the server is ready to give tiles of. */
export interface OpenScene {
  id: string;
  outline: SceneOutline;
  /** How many requests it works on at once. */
  lanes: number;
  /** In bytes, of each input file, by its name in the config. */
  fileSizes: Record<string, number>;
}

/** A config as the page asks to see it. */
export interface ViewedText {
  text: string;
  hasSolidRocks: boolean;
}
