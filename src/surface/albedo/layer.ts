import type { Fields, Values } from '../../core/input/fields.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { RasterContext } from '../../terrain/raster/open.ts';
import type { Samples } from '../../terrain/samples.ts';

/** Reflectance at each sample of a batch: one array, or three for red, green and blue. NaN where there is no data. */
export type Bands = readonly Float64Array[];

/** As with heights, what is done at a sample may depend on its position and the spacing, and never on its batch. */
export interface AlbedoLayer {
  /** Changes the bands in place. Whatever it takes from kernel memory is freed when it returns. */
  apply(samples: Samples, bands: Bands): void;
  /** Roughly, for each sample of a grid on one core. */
  costNs(spacingM: number): number;
}

/** A layer that sets the bands rather than changes them. */
export interface AlbedoSource extends AlbedoLayer {
  readonly bandCount: 1 | 3;
  readonly hasVoids: boolean;
}

export interface AlbedoContext extends RasterContext {
  /** The whole stack. */
  readonly ground: Ground;
}

export interface AlbedoType<Made = AlbedoLayer, F extends Fields = Fields> {
  readonly type: string;
  readonly description: string;
  readonly fields: F;
  /** Checks the rules that span fields, with `refuse`, and opens any files. */
  create(config: Values<F>, context: AlbedoContext): Made | Promise<Made>;
}

/** These infer a config's type from its fields. */
export const albedoLayerType = <F extends Fields>(type: AlbedoType<AlbedoLayer, F>) => type as unknown as AlbedoType;
export const albedoSourceType = <F extends Fields>(type: AlbedoType<AlbedoSource, F>) =>
  type as unknown as AlbedoType<AlbedoSource>;

/** A ← A · max(0, 1 + Δ) in every band. */
export function applyChanges(bands: Bands, changes: Float64Array): void {
  for (const band of bands) {
    for (let i = 0; i < band.length; i++) band[i] *= Math.max(0, 1 + changes[i]);
  }
}
