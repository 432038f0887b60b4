import type { Triple } from '../../core/math/rotation.ts';
import type { Sun } from '../../surface/lighting.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Samples } from '../../terrain/samples.ts';
import type { Water } from '../../terrain/water.ts';
import type { Landscape } from './colours.ts';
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
  /** On a whole body whose outputs cover only a part of it, the size of that part, which is what is first shown. */
  readonly spanM?: number;
}

/** A batch as the view draws it. It may lie in kernel memory. */
export interface Sampled {
  readonly heightsM: Float64Array;
  readonly water?: Water;
  /** Linear reflectance in one band or three. */
  readonly tints?: readonly Float64Array[];
  /** Where there are no tints, colours come from height and slope if this is given, and are grey if not. */
  readonly landscape?: Landscape;
}

/** Anything that the view can show. */
export interface ViewScene {
  readonly outline: SceneOutline;
  readonly body: Body;
  /** Whose boulder models are drawn. */
  readonly ground?: Ground;
  /** `knownM` are the heights, if they were worked out elsewhere. */
  sample(samples: Samples, knownM?: Float64Array): Sampled;
}
