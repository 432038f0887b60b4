import { Cache } from '../../core/cache.ts';
import { CachedField } from '../../terrain/cached-field.ts';
import type { Samples } from '../../terrain/samples.ts';
import { Surroundings } from '../../terrain/surroundings.ts';
import { CHART } from '../shared/chart.ts';
import type { DuneForm } from './form.ts';

export interface Gradients {
  readonly east: Float64Array;
  readonly north: Float64Array;
}

/** The dunes' gradient across a baseline. Unlike the true one it has no jump at a brink, so nor has what depends on it. */
export class DuneSlopes {
  /** The east and north parts, by the pitch of their lattice. */
  private readonly fields = new Cache<number, CachedField[]>();

  constructor(
    private readonly form: DuneForm,
    private readonly baselineM: number,
  ) {}

  over(charted: Samples): Gradients {
    const [east, north] = this.fieldsAt(charted.spacingM).map((field) => {
      const values = charted.scratch.array(Float64Array, charted.count);
      field.read(charted, values);
      return values;
    });
    return { east, north };
  }

  /** The gradient's east and north parts, as seen at a sample spacing. */
  fieldsAt(spacingM: number): CachedField[] {
    const pitchM = Math.max(this.baselineM, 2 * spacingM);
    return this.fields.remember(pitchM, () => this.create(pitchM));
  }

  private create(pitchM: number): CachedField[] {
    const heights = new CachedField(CHART, pitchM, (nodes) => this.form.heightsOver(nodes));
    const toward = (east: number, north: number) =>
      new CachedField(CHART, pitchM, (nodes) => {
        const around = new Surroundings(nodes);
        const [ahead, behind] = [1, -1].map((sign) => {
          const values = nodes.scratch.array(Float64Array, nodes.count);
          around.read(heights, sign * east * pitchM, sign * north * pitchM, values);
          return values;
        });
        for (let i = 0; i < ahead.length; i++) ahead[i] = (ahead[i] - behind[i]) / (2 * pitchM);
        return ahead;
      });
    return [toward(1, 0), toward(0, 1)];
  }
}
