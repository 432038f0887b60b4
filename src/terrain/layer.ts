import type { Window } from '../core/geometry/grid.ts';
import type { Fields, Schema, Values } from '../core/input/fields.ts';
import type { Body } from './bodies/body.ts';
import type { Layer } from './built-layer.ts';
import type { Ground } from './ground.ts';
import type { HabitatReader } from './habitat.ts';
import type { Inputs } from './inputs.ts';

export type { Layer, LayerOrigin } from './built-layer.ts';

export interface LayerConfig {
  readonly type: string;
}

export type FlatArrays = Readonly<Record<string, Float64Array | Float32Array | Int32Array | Uint8Array>>;

export interface LayerContext {
  readonly body: Body;
  /** The base and the layers before this one. */
  readonly beneath: Ground;
  readonly inputs: Inputs;
  /** @internal Whether the ground is only to be looked at, from as near as a hand's breadth. */
  readonly isViewed?: boolean;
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
  /** Reads the finished ground, with the layers above this one. It may not be called until all are built. */
  readonly habitat: HabitatReader;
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
