import type { SceneOutline } from '../../outputs/view/scene.ts';

/** A scene that the server is ready to give tiles of. */
export interface OpenScene {
  id: string;
  outline: SceneOutline;
  /** How many requests it works on at once. */
  lanes: number;
  /** Whether finished tiles wait on slow work, which `view/prepare` does once for all threads. */
  needsPreparing: boolean;
  /** In bytes, of each input file, by its name in the config. */
  fileSizes: Record<string, number>;
}

/** The eroded land of the world on screen. It is rough until it has settled. */
export type OpenLand = OpenScene & { isSettled: boolean };

/** A config as the page asks to see it. */
export interface ViewedText {
  text: string;
  hasSolidRocks: boolean;
}
