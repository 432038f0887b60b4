import { within } from '../../core/input/errors.ts';
import { alternative, choice, group, list, nested, type Parsed, type Schema } from '../../core/input/fields.ts';
import type { Samples } from '../../terrain/samples.ts';
import { blastZones } from './blast-zones/index.ts';
import { craters } from './craters/index.ts';
import type { AlbedoContext, AlbedoLayer, AlbedoSource, AlbedoType, Bands } from './layer.ts';
import { rocks } from './rocks/index.ts';
import { slopes } from './slopes/index.ts';
import { raster } from './sources/raster.ts';
import { synthetic } from './sources/synthetic.ts';
import { splotches } from './splotches/index.ts';

const SOURCES = [synthetic, raster];
/** Each has a folder named for its type, with the `cases.json` that the agreement test runs. */
export const ALBEDO_LAYERS = [craters, splotches, blastZones, rocks, slopes];

const choiceOf = (title: string, types: AlbedoType[]) =>
  choice(
    title,
    types.map(({ type, description, fields }) => alternative(type, description, fields)),
  ) as unknown as Schema<{ type: string }>;

export const albedoSchema = group('Albedo', {
  source: nested(choiceOf('Albedo source', SOURCES), { type: 'synthetic' }, 'The reflectance to start from.'),
  layers: list(choiceOf('Albedo layer', ALBEDO_LAYERS), { default: [] }, 'What is done to it, in order.'),
});

/** A source and the layers over it: reflectance as a pure function of position and sample spacing. */
export class Albedo {
  readonly bandCount: 1 | 3;
  readonly hasVoids: boolean;
  private readonly steps: AlbedoLayer[];

  private constructor(source: AlbedoSource, layers: AlbedoLayer[]) {
    this.bandCount = source.bandCount;
    this.hasVoids = source.hasVoids;
    this.steps = [source, ...layers];
  }

  static async create(config: Parsed<typeof albedoSchema>, context: AlbedoContext): Promise<Albedo> {
    const make = async <Made>(types: AlbedoType<Made>[], each: { type: string }) =>
      (types.find(({ type }) => type === each.type) as AlbedoType<Made>).create({ ...each }, context);
    const source = await within('source', () => make(SOURCES, config.source));
    const layers: AlbedoLayer[] = [];
    for (const [index, layer] of config.layers.entries())
      layers.push(await within(['layers', index], () => make(ALBEDO_LAYERS, layer)));
    return new Albedo(source, layers);
  }

  costNs(spacingM: number): number {
    return this.steps.reduce((sum, step) => sum + step.costNs(spacingM), 0);
  }

  /** The bands of one batch, in kernel memory within the caller's scope. */
  evaluate(samples: Samples): Bands {
    const { scratch } = samples;
    const bands = Array.from({ length: this.bandCount }, () => scratch.array(Float64Array, samples.count));
    for (const step of this.steps) scratch.scoped(() => step.apply(samples, bands));
    return bands;
  }
}
