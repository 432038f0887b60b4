import type { Window } from '../../core/geometry/grid.ts';
import { lerp } from '../../core/math/curves.ts';
import type { Points } from '../../core/math/points.ts';
import type { Body, Disc } from '../../terrain/bodies/body.ts';
import { Areas } from '../../terrain/features/areas.ts';
import type { Samples } from '../../terrain/samples.ts';
import type { Pad } from './works.ts';

const SURVEY_SIDE = 32;

/** Where a pad lies. */
export class PadSite {
  private readonly areas: Areas;
  private readonly disc: Disc;
  private readonly window: Window;

  /** Distances are wanted as far as `reachM`. */
  constructor(
    private readonly body: Body,
    private readonly pad: Pad,
    reachM: number,
  ) {
    const around = pad.rings[0].map(([x, y]) => body.windowAround(x, y, pad.radiusM));
    const extreme = (key: keyof Window, pick: (a: number, b: number) => number) =>
      around.map((each) => each[key]).reduce((a, b) => pick(a, b));
    this.window = {
      minX: extreme('minX', Math.min),
      minY: extreme('minY', Math.min),
      maxX: extreme('maxX', Math.max),
      maxY: extreme('maxY', Math.max),
    };
    const disc = body.discAround(this.window);
    this.disc = { ...disc, radius: disc.radius + reachM * body.stretch };
    this.areas = new Areas(body, [pad.rings], pad.radiusM + reachM);
  }

  /** From its edge: 0 on it, and infinite out of reach. Undefined if all samples are. `around` holds the samples. */
  distancesM(samples: Samples, around?: Disc): Float64Array | undefined {
    const { disc } = this;
    if (around && Math.hypot(around.x - disc.x, around.y - disc.y, around.z - disc.z) > around.radius + disc.radius)
      return undefined;
    const distancesM = this.areas.distancesM(samples);
    for (let i = 0; i < distancesM.length; i++) distancesM[i] = Math.max(0, distancesM[i] - this.pad.radiusM);
    return distancesM;
  }

  /** Its first corner, and an even grid over it and around it. */
  surveyed(): Points & { spacingM: number } {
    const { minX, minY, maxX, maxY } = this.window;
    const share = (step: number) => (step + 0.5) / SURVEY_SIDE;
    const x = new Float64Array(SURVEY_SIDE ** 2).map((_, node) => lerp(minX, maxX, share(node % SURVEY_SIDE)));
    const y = new Float64Array(SURVEY_SIDE ** 2).map((_, node) =>
      lerp(minY, maxY, share(Math.floor(node / SURVEY_SIDE))),
    );
    [x[0], y[0]] = this.pad.rings[0][0];
    return { x, y, spacingM: Math.sqrt(this.body.areaM2(this.window)) / SURVEY_SIDE || 1 };
  }
}
