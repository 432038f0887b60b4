import type { Ground } from '../../terrain/ground.ts';
import type { Samples } from '../../terrain/samples.ts';
import type { BoulderField } from './field.ts';
import { RockRelief } from './relief.ts';

/** Writes the id of the boulder that stands highest at each sample, or 0. Fillets are soil, and have none. */
export function boulderIdsAt(samples: Samples, ground: Ground, ids: Float64Array): void {
  ids.fill(0);
  for (const source of ground.features.filter(({ kind }) => kind === 'boulders')) {
    const field = (source.whole ?? source) as BoulderField;
    const { config, beneath } = field;
    samples.scratch.scoped(() => {
      const heights = config.relief === 'shape' ? beneath.evaluate(samples) : new Float64Array(0);
      new RockRelief(config, field, beneath, source).draw(samples, heights, ids);
    });
  }
}
