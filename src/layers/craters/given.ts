/** What a crater layer reads from files before it can be built. */
import { refuse, within } from '../../core/input/errors.ts';
import type { Catalogue } from '../../terrain/features/catalogue.ts';
import type { SizeDistribution } from '../../terrain/features/sizes.ts';
import type { LayerContext } from '../../terrain/layer.ts';
import type { Narrowing } from '../shared/below-source.ts';
import { DensityMap } from '../shared/density-map.ts';
import { openScalarField, type ScalarField } from '../shared/scalar-field.ts';
import { checkDiameter } from '../sizes/laws.ts';
import { readManual } from '../sizes/manual.ts';
import { type Ages, createAges } from './ages.ts';
import { AGE, MANUAL, STRIDE, WEAR } from './columns.ts';
import { createDiffusionAge, createSurvival } from './degradation.ts';
import { createDensity } from './density.ts';
import { MORPHOMETRIES } from './morphometry.ts';
import type { CraterConfig } from './schema.ts';

/** What decides which craters are generated. */
export interface Abundance {
  readonly sizes: SizeDistribution;
  readonly densityMap: DensityMap | undefined;
  readonly completeness: ScalarField | undefined;
}

export interface Given {
  readonly ages: Ages;
  /** Their wear is NaN until the field fills it in. */
  readonly manual: Catalogue;
  /** Undefined if the layer generates none. */
  readonly abundance: Abundance | undefined;
}

export async function openGiven(config: CraterConfig, context: LayerContext, narrow?: Narrowing): Promise<Given> {
  const ages = agesOf(config);
  const own = config.generate ? await openAbundance(config, ages, context) : undefined;
  const abundance = own && narrow ? { ...own, completeness: narrow(own.completeness) } : own;
  let placed = 0;
  const manual = await readManual('craters', config, STRIDE, context, ({ values }, at, { diameter, age_gyr }) => {
    if (config.degradation.type === 'freshness' && age_gyr > 0)
      checkDiameter('diameter', diameter, ages, "the ages' production function");
    values[at + AGE] = age_gyr;
    values[at + WEAR] = Number.NaN;
    values[at + MANUAL] = ++placed;
  });
  return { ages, manual, abundance };
}

function agesOf({ ages, degradation, morphometry }: CraterConfig): Ages {
  if (degradation.type !== 'diffusion') return createAges(ages);
  const diffusionAgeM2 = within('degradation', () => createDiffusionAge(degradation, ages, morphometry === 'mars'));
  return createAges(ages, createSurvival(diffusionAgeM2, MORPHOMETRIES[morphometry]));
}

async function openAbundance(config: CraterConfig, ages: Ages, context: LayerContext): Promise<Abundance> {
  const { min_diameter, max_diameter, density_map, completeness } = config;
  if (max_diameter <= min_diameter)
    refuse('max_diameter', `must be above min_diameter (${min_diameter}), not ${max_diameter}`);
  const sizes = within('density', () => createDensity(config.density));
  for (const field of ['min_diameter', 'max_diameter'] as const) {
    checkDiameter(field, config[field], sizes, `the ${config.density.type} density`);
    checkDiameter(
      field,
      config[field],
      ages,
      "the ages' production function",
      'give other sizes a layer of their own, with uniform ages',
    );
  }
  return {
    sizes,
    densityMap: density_map
      ? await within('density_map', () => DensityMap.open(density_map, sizes, context))
      : undefined,
    completeness: completeness ? await within('completeness', () => openScalarField(completeness, context)) : undefined,
  };
}
