/** The independent processes whose boulders add up to a layer's: those between craters, and those thrown from them. */
import { refuse, within } from '../../../core/input/errors.ts';
import type { SizeDistribution } from '../../../terrain/features/sizes.ts';
import type { LayerContext } from '../../../terrain/layer.ts';
import { CraterField } from '../../craters/field.ts';
import { DensityMap } from '../../shared/density-map.ts';
import { openScalarField } from '../../shared/scalar-field.ts';
import { checkDiameter } from '../../sizes/laws.ts';
import type { BoulderConfig } from '../schema.ts';
import { Between } from './between.ts';
import { Ejecta, smallestSourceM } from './ejecta.ts';
import { scaledFamily } from './families.ts';
import { GolombekRapp } from './golombek-rapp.ts';
import { createSizes } from './sizes.ts';
import { SlopeMap } from './slope-map.ts';
import { filled, type Source } from './source.ts';
import { Variations } from './variations.ts';

function sizesOf(config: BoulderConfig, key: 'sizes' | 'ejecta_sizes', coverage: number): SizeDistribution {
  const law = new GolombekRapp(coverage, config.qa, config.qb);
  const sizes = within(key, () => createSizes(config[key], law));
  if (sizes === law && !(law.q > 0)) refuse('qa', `q = qa + qb / coverage must be above 0, not ${law.q}`);
  if (config.extrapolate && sizes !== law) return { ...sizes, minM: 0, maxM: Infinity };
  for (const field of ['min_diameter', 'max_diameter'] as const)
    checkDiameter(field, config[field], sizes, `${key} ${config[key].type} without extrapolate`);
  return sizes;
}

export async function openSources(config: BoulderConfig, context: LayerContext): Promise<Source[]> {
  const { min_diameter, max_diameter, density_map, slope_map } = config;
  if (max_diameter <= min_diameter)
    refuse('max_diameter', `must be above min_diameter (${min_diameter}), not ${max_diameter}`);
  const sizes = sizesOf(config, 'sizes', config.coverage);
  const blocks = blocksOf(config, context);
  const map = density_map ? await within('density_map', () => DensityMap.open(density_map, sizes, context)) : undefined;
  const slopes = await within('slope_map', async () =>
    slope_map
      ? new SlopeMap(slope_map, await within('field', () => openScalarField(slope_map.field, context)))
      : undefined,
  );
  const between = new Between(context.body, new Variations(config, context, map), map, blocks);
  const sources = [between.withOwnSizes(sizes, slopes)];
  if (slopes && !Number.isNaN(slopes.range[0])) {
    within('slope_map', () => checkDiameter('reference_diameter', slopes.referenceM, sizes, 'the sizes'));
    sources.push(between.withPowerLaws(sizes, slopes, max_diameter));
  }
  return blocks ? [...sources, blocks.source] : sources;
}

interface Blocks {
  readonly ejecta: Ejecta;
  readonly sizes: SizeDistribution;
  readonly source: Source;
}

function blocksOf(config: BoulderConfig, { beneath, body }: LayerContext): Blocks | undefined {
  if (smallestSourceM(config.ejecta) === 0) return undefined;
  const craters = beneath.lastPlacing(CraterField);
  if (!craters) refuse('ejecta', 'needs a craters layer earlier in the stack, and not inside a region');
  const ejecta = new Ejecta(config.ejecta, craters.field, body);
  const sizes = sizesOf(config, 'ejecta_sizes', config.ejecta.coverage);
  const source: Source = {
    name: 'crater blocks',
    family: scaledFamily(sizes, 1),
    peak: 1,
    at(samples, blur) {
      const { shares, wears } = ejecta.at(samples, blur.cratersM);
      return { values: filled(samples, 1), factors: shares, wears };
    },
    mostIn: ({ disc }) => ejecta.mostIn(disc),
  };
  return { ejecta, sizes, source };
}
