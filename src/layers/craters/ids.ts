import { Frame } from '../../terrain/bodies/body.ts';
import { Footprint } from '../../terrain/features/footprint.ts';
import { DIAMETER, ID, X, Y } from '../../terrain/features/table.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Samples } from '../../terrain/samples.ts';
import { CraterField } from './field.ts';

export type Listed = Readonly<Record<'x' | 'y' | 'diameter', number>>;

/** Writes the id of the smallest crater whose rim holds each sample, or 0, of those that a list at its spacing has. */
export function craterIdsAt(samples: Samples, ground: Ground, ids: Float64Array, listed?: Map<number, Listed>): void {
  const { body, spacingM, count, scratch } = samples;
  const { float64, int32 } = scratch;
  const frame = new Frame();
  ids.fill(0);
  scratch.scoped(() => {
    const smallestM = scratch.array(Float64Array, count).fill(Infinity);
    for (const source of ground.features.filter(({ kind }) => kind === 'craters')) {
      const whole = source.whole ?? source;
      const field = whole instanceof CraterField && !whole.forms.arePlain ? whole : undefined;
      const footprint = new Footprint(samples);
      footprint.forEachPatch(2 * spacingM, (disc) => {
        const craters = source.near(disc, spacingM);
        for (let at = 0, { values } = craters; at < craters.end; at += craters.stride) {
          const diameterM = values[at + DIAMETER];
          body.setFrame(values[at + X], values[at + Y], frame);
          const gathered = footprint.gather(frame, (diameterM / 2) * (field?.widestOutline ?? 1));
          if (gathered > 0) listed?.set(values[at + ID], { x: values[at + X], y: values[at + Y], diameter: diameterM });
          const rimM = gathered > 0 ? field?.outline(craters, at) : undefined;
          for (let i = 0; i < gathered; i++) {
            const sample = int32[footprint.indices + i];
            if (diameterM >= smallestM[sample]) continue;
            const radiusM = rimM?.(Math.atan2(float64[footprint.norths + i], float64[footprint.easts + i]));
            if (float64[footprint.distances + i] > (radiusM ?? diameterM / 2)) continue;
            smallestM[sample] = diameterM;
            ids[sample] = values[at + ID];
          }
        }
      });
    }
  });
}
