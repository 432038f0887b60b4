import { Frame } from '../../terrain/bodies/body.ts';
import { Footprint } from '../../terrain/features/footprint.ts';
import { Nearby } from '../../terrain/features/nearby.ts';
import { DIAMETER, type FeatureTable, X, Y } from '../../terrain/features/table.ts';
import type { Layer } from '../../terrain/layer.ts';
import type { Samples } from '../../terrain/samples.ts';
import { polarBlocks } from '../craters/sculptor.ts';
import { Sum } from '../craters/terms.ts';
import { ELLIPTICITY, HEADING, type SecondaryField } from './field.ts';

/** Adds each secondary's fresh profile to the ground. */
export class SecondaryLayer implements Layer {
  readonly features: SecondaryField[];
  private readonly nearby: Nearby<FeatureTable>;
  private readonly frame = new Frame();

  constructor(private readonly field: SecondaryField) {
    this.features = [field];
    this.nearby = new Nearby((disc, spacingM) => field.near(disc, spacingM));
  }

  costNs(): number {
    return 30;
  }

  apply(samples: Samples, heights: Float64Array): void {
    const { field, frame } = this;
    const { body, spacingM } = samples;
    const footprint = new Footprint(samples);
    const finestM = field.finestM(spacingM);
    footprint.forEachPatch(finestM, (disc) => {
      const secondaries = this.nearby.near(disc, spacingM, 4 * finestM);
      const { values } = secondaries;
      for (let at = 0; at < secondaries.end; at += secondaries.stride) {
        const diameterM = values[at + DIAMETER];
        const reachM = field.reachM(secondaries, at);
        if (!secondaries.isNear(at, disc, reachM * body.stretch)) continue;
        body.setFrame(values[at + X], values[at + Y], frame);
        const count = footprint.gather(frame, reachM);
        if (values[at + ELLIPTICITY] > 1)
          stretch(footprint, count, diameterM / 2, values[at + ELLIPTICITY], values[at + HEADING]);
        footprint.clearValues(count);
        const weight = field.fade.weight(diameterM, spacingM);
        field.relief.describe(
          diameterM,
          1,
          weight,
          new Sum(samples.scratch, footprint.distances * 8, count, footprint.values * 8),
        );
        footprint.addValuesTo(heights, count);
      }
    });
  }
}

/** Changes the gathered distances to those at which an ellipse reads the round profile. */
function stretch(footprint: Footprint, count: number, radiusM: number, ratio: number, heading: number): void {
  const { scratch } = footprint;
  const { top } = scratch;
  const blocks = polarBlocks(footprint, count, radiusM);
  scratch.kernels.stretchToEllipse({ blocks, count, ratio, axisEast: Math.cos(heading), axisNorth: Math.sin(heading) });
  scratch.kernels.shiftDistances({ blocks, count, radius: radiusM, distances: footprint.distances * 8 });
  scratch.top = top;
}
