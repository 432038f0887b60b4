import type { Window } from '../core/geometry/grid.ts';
import type { FieldPath, Place } from '../core/input/errors.ts';
import type { Cover } from './cover.ts';
import type { Kernel } from './device/recording.ts';
import type { FeatureSource } from './features/source.ts';
import type { GroundFields } from './fields.ts';
import type { Samples } from './samples.ts';
import type { RiverListing, Water } from './water.ts';

/**
 * One step of the stack. What it does at a sample may depend on that sample's position, its height so far and the
 * spacing, and never on the batch it came in. That one rule is what lets tiles, threads and lone points agree.
 */
export interface Layer {
  /**
   * Changes the heights, in metres, in place. No-data is NaN, and stays so. `heights` lies in kernel memory, and
   * whatever the layer takes from there is freed when it returns. `cover` is there only when materials are wanted.
   */
  apply(samples: Samples, heights: Float64Array, cover?: Cover): void;
  /** @internal Loads what does the work of `apply` on a GPU at a spacing, or says why there is nothing that can. */
  kernel?(spacingM: number): Promise<Kernel | string>;
  /** Must be set by a layer that lays anything on the cover. */
  readonly laysMaterial?: boolean;
  /** For a layer that holds water: as `apply`, and raises `water` where it stands above the heights. */
  applyWithWater?(samples: Samples, heights: Float64Array, cover: Cover | undefined, water: Water): void;
  /** @internal Makes the ground a landscape, if nothing else has. */
  readonly needsLand?: boolean;
  /** @internal The height of its sea, if it has one. */
  readonly seaLevelM?: number;
  /** The streams that enter a window and show at a spacing. */
  rivers?(window: Window, spacingM: number): RiverListing;
  /** The roads that enter a window, each whole. */
  roads?(window: Window): BuiltRoad[];
  /** A rough cost for estimates of time: nanoseconds a sample of a grid on one core. */
  costNs?(spacingM: number): number;
  /** @internal Whether it does much work around what is asked for, which threads that take strips would repeat. */
  readonly prefersSquares?: boolean;
  /** @internal Each replaces the field of that name from the ground beneath. */
  readonly fields?: GroundFields;
  /** @internal Set by the scene that built it. */
  readonly origin?: LayerOrigin;
  /** @internal From a layer that continues measured ground: the finest cell in which that holds all its relief. */
  readonly resolvedM?: number;
  /** What the layer places, for lists and for later layers. */
  readonly features?: readonly FeatureSource[];
}

export interface BuiltRoad {
  readonly name: string;
  readonly widthM: number;
  /** Surface coordinates and the height of the road, which on a bridge is that of its deck. */
  readonly points: [x: number, y: number, heightM: number][];
  /** The first and last point of each. The ground beneath is left as it was. */
  readonly bridges: [first: number, last: number][];
}

/** Where a layer was asked for, which may be in a world's manifest. */
export interface LayerOrigin extends Place {
  readonly type: string;
  readonly path: FieldPath;
}
