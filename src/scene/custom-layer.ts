/** The face that a program's own layers see. It is narrower than the built-in layers', because it must never change. */
import {
  boolean,
  type Fields,
  integer,
  list,
  number,
  oneOf,
  optional,
  text,
  type Values,
} from '../core/input/fields.ts';
import type { Points } from '../core/math/points.ts';
import { register } from '../layers/index.ts';
import { layerType } from '../terrain/layer.ts';

/** Builders for a layer's fields. Each takes its default and range, then a description. */
export const fields = { number, integer, boolean, text, oneOf, list, optional };

/** A batch of places where heights are wanted. It is good only during the call that it is given to. */
export interface Batch {
  readonly count: number;
  /** The ground distance between samples, in metres. Leave out what is too small to show at it. */
  readonly spacingM: number;
  /** On a plane, metres or a projected DEM's own; degrees of longitude and latitude on a whole body. */
  readonly coordinates: Points;
  /** Metres, on the body's datum. There is a `z` only on a whole body. */
  readonly positions: Points;
}

/** The base and the layers before this one. */
export interface GroundBeneath {
  /** Exact heights at other points. For a few reads, such as one for each feature. */
  heightsAt(coordinates: Points, spacingM: number): Float64Array;
  /** Heights remembered on a lattice of this spacing, and bilinear between. For reads around every sample. */
  cached(spacingM: number): { valueAt(x: number, y: number): number };
}

export interface CustomLayer {
  /** Changes the heights in place. A sample's result must not depend on the batch that it came in. */
  apply(batch: Batch, heights: Float64Array): void;
}

export interface CustomLayerType<F extends Fields> {
  /** The `type` that configs give. */
  type: string;
  description?: string;
  fields: F;
  create(config: Values<F>, context: { beneath: GroundBeneath }): CustomLayer | Promise<CustomLayer>;
}

/** Makes a layer of your own available to configs loaded afterwards. Configs that use it run on the calling thread. */
export function registerLayer<F extends Fields>({ type, description = '', fields, create }: CustomLayerType<F>): void {
  register(layerType({ type, description, fields, create: (config, { beneath }) => create(config, { beneath }) }));
}
