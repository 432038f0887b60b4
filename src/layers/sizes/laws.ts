/** Size distributions that users spell out, for craters and boulders alike. */

import { formatNumber, refuse } from '../../core/input/errors.ts';
import { alternative, group, list, number, type Parsed } from '../../core/input/fields.ts';
import { clamp } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import type { SizeDistribution } from '../../terrain/features/sizes.ts';

const coefficient = (value: number) =>
  number({ default: value, above: 0 }, 'The number per square metre that are at least 1 m wide.');
const exponent = number({ default: 2, above: 0 }, 'How steeply the number falls with diameter.');

const segmentSchema = group('Power-law segment', {
  start: number(
    { default: 0, min: 0, unit: 'm' },
    'The diameter from which this segment holds, until the next one starts.',
  ),
  coefficient: coefficient(1),
  exponent,
});

const bandSchema = group('Size band', {
  min: number({ default: 1, above: 0, unit: 'm' }, 'The narrowest diameter in the band.'),
  max: number({ default: 2, above: 0, unit: 'm' }, 'The widest.'),
  density: number(
    { default: 0.01, min: 0, unit: '1/m^2' },
    'How many the band holds or, with a total, its share of that.',
  ),
});

export const powerLawSchema = alternative(
  'power_law',
  'N(D) = coefficient × D^-exponent, per square metre, with D in metres.',
  {
    coefficient: coefficient(0.1),
    exponent,
  },
);

export const piecewisePowerLawSchema = alternative(
  'piecewise_power_law',
  'A different power law for each range of diameters.',
  {
    segments: list(
      segmentSchema,
      { default: [{}], minItems: 1 },
      'In order of start. Neighbours must agree within 0.1% where they meet.',
    ),
  },
);

export const tabulatedSchema = alternative('tabulated', 'Measured counts, joined by straight lines on log-log axes.', {
  diameters: list(number({ above: 0 }), { minItems: 2 }, 'In rising order.'),
  cumulative: list(number({ above: 0 }), { minItems: 2 }, 'For each diameter, how many are at least that wide.'),
  diameter_unit: number(
    { default: 1, above: 0, unit: 'm' },
    'The unit of the diameters: 1000 if they are in kilometres.',
  ),
  area_unit: number(
    { default: 1, above: 0, unit: 'm^2' },
    'The area that the counts are for: 1e6 if a square kilometre.',
  ),
});

export const piecewiseUniformSchema = alternative(
  'piecewise_uniform',
  'A number for each band of diameters, spread evenly within it.',
  {
    bands: list(bandSchema, { default: [{}], minItems: 1 }, 'They may overlap, and may leave gaps.'),
    total: number({ default: 0, min: 0, unit: '1/m^2' }, 'Scales all bands to this sum. 0 leaves them as given.'),
  },
);

export type Segment = Parsed<typeof segmentSchema>;

export type LawConfig = Parsed<
  typeof powerLawSchema | typeof piecewisePowerLawSchema | typeof tabulatedSchema | typeof piecewiseUniformSchema
>;

export function createLaw(config: LawConfig): SizeDistribution {
  switch (config.type) {
    case 'power_law':
      return powerLaw(config.coefficient, config.exponent);
    case 'piecewise_power_law':
      checkSegments(config.segments);
      return powerLaws(config.segments);
    case 'tabulated':
      return tabulated(config);
    case 'piecewise_uniform':
      return uniformBands(config);
  }
}

export const powerLaw = (coefficient: number, exponent: number, maxM?: number) =>
  powerLaws([{ start: 0, coefficient, exponent }], maxM);

const countOn = ({ coefficient, exponent }: Segment, diameterM: number): number =>
  coefficient * power(diameterM, -exponent);

export function powerLaws(segments: Segment[], maxM = Number.POSITIVE_INFINITY): SizeDistribution {
  return {
    minM: segments[0].start,
    maxM,
    breaksM: segments.slice(1).map(({ start }) => start),
    cumulative: (diameterM) => countOn(segments.findLast(({ start }) => start <= diameterM) ?? segments[0], diameterM),
  };
}

function checkSegments(segments: Segment[]): void {
  for (let index = 1; index < segments.length; index++) {
    const [before, { start }] = [segments[index - 1], segments[index]];
    if (start <= before.start)
      refuse(['segments', index, 'start'], `must be above the last segment's (${before.start}), not ${start}`);
    const ratio = countOn(before, start) / countOn(segments[index], start);
    if (!(Math.abs(ratio - 1) <= 1e-3)) {
      const meeting = Number((segments[index].coefficient * ratio).toPrecision(6));
      const way = meeting > 0 && meeting < Infinity ? `${meeting} would` : 'no number would, with these exponents';
      refuse(['segments', index, 'coefficient'], `does not meet the last segment at ${start} m; ${way}`);
    }
  }
}

function tabulated({
  diameters,
  cumulative,
  diameter_unit,
  area_unit,
}: Parsed<typeof tabulatedSchema>): SizeDistribution {
  if (cumulative.length !== diameters.length)
    refuse('cumulative', `has ${cumulative.length} counts for ${diameters.length} diameters`);
  for (let i = 1; i < diameters.length; i++) {
    if (diameters[i] <= diameters[i - 1])
      refuse(['diameters', i], `must be above the one before (${diameters[i - 1]})`);
    if (cumulative[i] > cumulative[i - 1])
      refuse(['cumulative', i], `must be at most the one before (${cumulative[i - 1]}), which includes it`);
  }
  return logLogCurve(
    diameters.map((diameter) => diameter * diameter_unit),
    cumulative.map((count) => count / area_unit),
  );
}

/** Straight between the points on log-log axes, and on past both ends. */
export function logLogCurve(diametersM: number[], perM2: number[]): SizeDistribution {
  return {
    minM: diametersM[0],
    maxM: diametersM[diametersM.length - 1],
    breaksM: diametersM.slice(1, -1),
    cumulative(diameterM) {
      const i = clamp(
        diametersM.findLastIndex((start) => start <= diameterM),
        0,
        diametersM.length - 2,
      );
      return (
        perM2[i] *
        power(
          perM2[i + 1] / perM2[i],
          Math.log(diameterM / diametersM[i]) / Math.log(diametersM[i + 1] / diametersM[i]),
        )
      );
    },
  };
}

function uniformBands({ bands, total }: Parsed<typeof piecewiseUniformSchema>): SizeDistribution {
  bands.forEach(({ min, max }, index) => {
    if (max <= min) refuse(['bands', index, 'max'], `must be above min (${min}), not ${max}`);
  });
  const sum = bands.reduce((all, { density }) => all + density, 0);
  if (sum === 0) refuse('bands', 'at least one band needs a density above 0');
  const scale = total > 0 ? total / sum : 1;
  return {
    minM: 0,
    maxM: Number.POSITIVE_INFINITY,
    breaksM: bands.flatMap(({ min, max }) => [min, max]),
    cumulative: (diameterM) =>
      scale *
      bands.reduce((all, { min, max, density }) => all + density * clamp((max - diameterM) / (max - min), 0, 1), 0),
  };
}

/** Refuses a diameter that a model does not hold for. `model` completes "outside the range of …". */
export function checkDiameter(
  field: string,
  diameterM: number,
  { minM, maxM }: { minM: number; maxM: number },
  model: string,
  remedy?: string,
): void {
  // A table's ends may have been through a change of units.
  if (diameterM >= minM * (1 - 1e-12) && diameterM <= maxM * (1 + 1e-12)) return;
  const range = Number.isFinite(maxM)
    ? `${formatNumber(minM)} to ${formatNumber(maxM)} m`
    : `${formatNumber(minM)} m and up`;
  refuse(
    field,
    `${formatNumber(diameterM)} m is outside the range of ${model}, which is ${range}${remedy ? `; ${remedy}` : ''}`,
  );
}
