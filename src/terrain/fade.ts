import { refuse } from '../core/input/errors.ts';
import { group, nested, number, oneOf, type Parsed } from '../core/input/fields.ts';
import { FALLOFF_SHAPES, type FalloffShape, falloff } from '../core/math/curves.ts';

export const falloffShape = (value: FalloffShape, description: string) =>
  oneOf<FalloffShape>(
    {
      linear: 'A straight line, which leaves a crease at each end.',
      smoothstep: 'A cubic, level at both ends.',
      smootherstep: 'A quintic, level and uncurved at both ends.',
      gaussian: 'A bell curve over three standard deviations, lowered to end at zero.',
    },
    value,
    description,
  );

const fadeSchema = group('Fade', {
  start_samples: number({ default: 2, min: 0 }, 'A feature this many samples across, or fewer, is absent.'),
  end_samples: number({ default: 4, above: 0 }, 'A feature this many samples across, or more, is whole.'),
  shape: falloffShape('smoothstep', 'How it grows between the two.'),
});

export const fadeField = (description: string) => nested(fadeSchema, {}, description);

/** How features too small for the sample spacing fade away, so that coarse grids do not alias. */
export class Fade {
  constructor(private readonly config: Parsed<typeof fadeSchema>) {
    if (config.start_samples > config.end_samples) {
      refuse(
        ['fade', 'end_samples'],
        `must be at least start_samples (${config.start_samples}), not ${config.end_samples}`,
      );
    }
  }

  /** From 0 for absent to 1 for whole. */
  weight(sizeM: number, spacingM: number): number {
    const { shape, start_samples, end_samples } = this.config;
    return 1 - falloff(shape, sizeM / spacingM, start_samples, end_samples);
  }

  /** The shape, start and end that a kernel's `falloff` takes, for sizes in samples. */
  get curve(): [number, number, number] {
    const { shape, start_samples, end_samples } = this.config;
    return [FALLOFF_SHAPES.indexOf(shape), start_samples, end_samples];
  }

  /** The size at and below which features are absent. */
  cutoffM(spacingM: number): number {
    return this.config.start_samples * spacingM;
  }
}
