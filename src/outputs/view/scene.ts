import type { Triple } from '../../core/math/rotation.ts';
import type { Sun } from '../../surface/lighting.ts';
import type { Surface } from '../../surface/surface.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Layout } from './layout.ts';

/** What the page needs to know of some ground before its first tile. */
export interface SceneOutline {
  readonly layout: Layout;
  readonly sun: Sun;
  /** Where true north lies, clockwise from the y axis. */
  readonly northDegrees: number;
  /** The light in shadows, as a share of the sun's. */
  readonly ambient: number;
  /** Only the look of the sky and the distance. */
  readonly air: 'none' | 'dusty' | 'clear';
  /** Whether the sea, at height 0, goes on past a plane's window. */
  readonly isInSea: boolean;
  readonly hasRocks: boolean;
  /** Whether the layers give the picture nothing but heights, which is all that a GPU works out. */
  readonly needsOnlyHeights: boolean;
  /** On a whole body, the direction that is first looked down from. */
  readonly facing: Triple;
  /** The size of what is first shown, if that is less than all: on a whole body, the part that its outputs cover. */
  readonly spanM?: number;
}

/** Anything that the view can show. */
export interface ViewScene {
  readonly outline: SceneOutline;
  readonly body: Body;
  /** Whose boulder models are drawn. */
  readonly ground?: Ground;
  readonly surface: Surface;
}
