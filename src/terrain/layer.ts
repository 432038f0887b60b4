import type { Window } from '../core/geometry/grid.ts';
import type { FieldPath, Place } from '../core/input/errors.ts';
import type { Fields, Schema, Values } from '../core/input/fields.ts';
import type { Body } from './bodies/body.ts';
import type { Cover } from './cover.ts';
import type { Kernel } from './device/recording.ts';
import type { FeatureSource } from './features/source.ts';
import type { GroundFields } from './fields.ts';
import type { Ground } from './ground.ts';
import type { Inputs } from './inputs.ts';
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
  /** @internal The height of its sea, if it has one. */
  readonly seaLevelM?: number;
  /** The streams that enter a window and show at a spacing. */
  rivers?(window: Window, spacingM: number): RiverListing;
  /** A rough cost for estimates of time: nanoseconds a sample of a grid on one core. */
  costNs?(spacingM: number): number;
  /** @internal Each replaces the field of that name from the ground beneath. */
  readonly fields?: GroundFields;
  /** @internal Set by the scene that built it. */
  readonly origin?: LayerOrigin;
  /** What the layer places, for lists and for later layers. */
  readonly features?: readonly FeatureSource[];
}

/** Where a layer was asked for, which may be in a world's manifest. */
export interface LayerOrigin extends Place {
  readonly type: string;
  readonly path: FieldPath;
}

export interface LayerConfig {
  readonly type: string;
}

export type FlatArrays = Readonly<Record<string, Float64Array | Float32Array | Int32Array | Uint8Array>>;

export interface LayerContext {
  readonly body: Body;
  /** The base and the layers before this one. */
  readonly beneath: Ground;
  readonly inputs: Inputs;
  warn(message: string): void;
  /**
   * The extent of the output being made, if there is one. A layer that asks is built again for each output, and
   * outputs over different extents may then disagree.
   */
  site(): Window | undefined;
  /**
   * For work on the whole map, such as drainage, of about `costNs`. The function returned gives its result, which is
   * built when first needed, or else once for all threads. It must not be changed.
   */
  once<Arrays extends FlatArrays>(costNs: number, build: () => Arrays): () => Arrays;
  /** For large input, such as a catalogue: read now, or else taken from the thread that first opened the config. */
  readOnce<Arrays extends FlatArrays>(read: () => Promise<Arrays>): Promise<Arrays>;
  /** Builds a layer that this one holds, over the same ground. */
  createLayer(config: LayerConfig): Promise<Layer>;
}

export interface LayerType<F extends Fields = Fields> {
  /** The `type` that configs give. */
  readonly type: string;
  readonly description: string;
  /** A layer that holds others is handed the schema for any layer. */
  readonly fields: F | ((anyLayer: Schema<LayerConfig>) => F);
  /** Checks the rules that span fields, with `refuse`, and opens any files. */
  create(config: Values<F>, context: LayerContext): Layer | Promise<Layer>;
}

/** Infers a layer's config type from its fields. */
export const layerType = <F extends Fields>(type: LayerType<F>): LayerType => type as unknown as LayerType;
