import { cellSides, type Grid, type Tile, type Window, windowOf } from '../core/geometry/grid.ts';
import type { Condition } from '../core/input/conditions.ts';
import { type FieldPath, refuse, within } from '../core/input/errors.ts';
import {
  alternative,
  boolean,
  choice,
  later,
  list,
  number,
  optional,
  type Parsed,
  type Schema,
  text,
  when,
} from '../core/input/fields.ts';
import type { Body } from './bodies/body.ts';
import type { GroundClass, GroundFields, PaintedMarks } from './fields.ts';
import type { Inputs } from './inputs.ts';
import type { Cells } from './raster/cells.ts';
import { chainOf, type Link, samplerOf, unionOf } from './raster/chain.ts';
import { heightBands, heightFields, heightFiles } from './raster/heights.ts';
import { resamplingField } from './raster/interpolation.ts';
import { areNeighbours, type Band, byLattice, extentOf, tileOn } from './raster/mosaic.ts';
import { type RasterContext, rasterOf } from './raster/open.ts';
import { type Georeference, lowPassed, placeRaster } from './raster/placement.ts';
import type { RasterSampler } from './raster/sampler.ts';
import { spacingOf } from './region.ts';
import type { Samples } from './samples.ts';

/** One of the rasters that a base is made of. */
export interface BaseRaster {
  readonly cells: Cells;
  readonly ownCellM: number;
  /** The same, or more if the cells are blurred. */
  readonly cellM: number;
  /** Where the cells lie, if their rows and columns are straight in surface coordinates. */
  readonly grid?: Grid;
  /** What the raster covers, if others lie beneath it. */
  readonly window?: Window;
}

/** The heights that layers start from. */
export interface Base {
  /** What outputs cover unless they give a region. */
  readonly grid: Grid;
  /** @internal The side, in metres, of the cells of the data, if those are not the grid's. A blur widens them. */
  readonly cellM?: number;
  /** @internal The raster that gives the heights wherever it has data. */
  readonly sampler?: RasterSampler;
  /** @internal Best first. */
  readonly rasters?: readonly BaseRaster[];
  /** @internal */
  readonly fields?: GroundFields;
  /** @internal The distance east at which it repeats, if it does. */
  readonly periodM?: number;
  /** @internal */
  readonly marks?: PaintedMarks;
  /** @internal The legend of the `class` field. */
  readonly classes?: readonly GroundClass[];
  /** Writes the heights in metres, NaN where there are none. */
  sample(samples: Samples, heights: Float64Array): void;
}

export const baseCellM = (base: Base, body: Body): number => base.cellM ?? spacingOf(base.grid, body);

const GIVES_THE_GRID: Condition = {
  words: 'no source of a chain comes before this one',
  holds: (_, source) => source.every((key) => typeof key === 'string' || key === 0),
};

const rasterSchema = alternative(
  'raster',
  'A DEM or a heightmap, or a set of tiles. It is read by window, so may be of any size.',
  {
    ...heightFields,
    ...when(GIVES_THE_GRID, {
      pixel_size: optional(
        number({ above: 0, unit: 'm' }),
        "Gives the base's grid cells of this size over the same extent.",
      ),
    }),
    resampling: resamplingField('cubic', 'How heights are found between cell centres.'),
    low_pass: number(
      { default: 0, min: 0, unit: 'm' },
      'Blurs the DEM by a Gaussian of this standard deviation, leaving room for synthetic detail. 0 is no blur.',
    ),
  },
);

const bakeSchema = alternative(
  'bake',
  "A painted world, with its classes, climate and water. The config's layers come after the world's own, and before its rivers are cut.",
  {
    path: text({}, "The bake's folder, relative to the config."),
    planet: optional(
      text({}),
      'The manifest with its detail settings. Left out, the Planet.json beside the bake, or else those it was baked with.',
    ),
    detail: boolean(true, "Whether it has the detail and layers of the manifest's `pipeline.detail`."),
  },
);

type RasterConfig = Parsed<typeof rasterSchema>;
export type BakeConfig = Parsed<typeof bakeSchema>;
/** A base that is read from rasters. */
export type BaseConfig = RasterConfig | { type: 'chain'; sources: (BaseConfig | BakeConfig)[]; blend: number | null };

export const baseSchema: Schema<BaseConfig | BakeConfig> = choice('Base', [
  rasterSchema,
  alternative(
    'chain',
    'Several bases, where each shows through the gaps of those before it. The first gives the grid.',
    {
      sources: list(
        later(() => baseSchema),
        { minItems: 1 },
        'The bases, best first, in any coordinate systems.',
      ),
      blend: optional(
        number({ min: 0, unit: 'm' }),
        "About how far from a source's rim the ground beneath is moved to meet it. Left out, it follows from the cells' sizes. 0 leaves a step.",
      ),
    },
  ),
  bakeSchema,
]);

const inChain = (source: BaseConfig | BakeConfig, field: FieldPath): BaseConfig =>
  source.type === 'bake'
    ? refuse(field, 'a bake cannot be part of a chain; give its planet_height.tif as a raster')
    : source;

/** Each costs every batch of samples some work, while tiles whose cells line up cost nothing. */
const MAX_LATTICES = 64;

/** A raster's tiles that share one lattice, and where the config names them. */
interface Source {
  readonly config: RasterConfig;
  readonly field: FieldPath;
  readonly blendM: number | null;
  readonly tiles: Band[];
}

/** The finest first. Sets in different units keep the order of their names. */
function latticesOf<Part extends Georeference>(tiles: readonly Part[]): Part[][] {
  const sets =
    byLattice(tiles, MAX_LATTICES) ??
    refuse(
      'path',
      `its tiles have more than ${MAX_LATTICES} different grids; put them on one with gdalbuildvrt or gdalwarp -tap`,
    );
  const isOneUnit = new Set(sets.map(([{ crs }]) => crs?.kind === 'geographic')).size === 1;
  const areaOf = ([{ grid, crs }]: Part[]) =>
    Number(
      cellSides(grid)
        .reduce((area, side) => area * side * (crs?.metresPerUnit ?? 1), 1)
        .toPrecision(4),
    );
  return isOneUnit ? sets.sort((one, other) => areaOf(one) - areaOf(other)) : sets;
}

async function sourcesOf(
  config: BaseConfig,
  context: RasterContext,
  field: FieldPath = [],
  blendM: number | null = null,
): Promise<Source[]> {
  if (config.type === 'raster') {
    const sets = await within(field, async () => latticesOf(await heightBands(config, context)));
    return sets.map((tiles) => ({ config, field, blendM, tiles }));
  }
  const sources: Source[] = [];
  for (const [index, source] of config.sources.entries()) {
    const path = [...field, 'sources', index];
    sources.push(...(await sourcesOf(inChain(source, path), context, path, config.blend ?? blendM)));
  }
  return sources;
}

/** Sources in a row that are tiles of one survey become one. */
function joined(sources: readonly Source[]): Source[] {
  const runs: (Source & { places: Tile[] })[] = [];
  for (const source of sources) {
    const last = runs.at(-1);
    const extent = extentOf(source.tiles);
    const isAlike =
      last?.config.resampling === source.config.resampling && last.config.low_pass === source.config.low_pass;
    const place = isAlike ? tileOn(last.tiles[0], extent) : undefined;
    if (last && place && last.places.every((other) => areNeighbours(place, other))) {
      for (const tile of source.tiles) last.tiles.push(tile);
      last.places.push(place);
    } else runs.push({ ...source, tiles: [...source.tiles], places: [tileOn(source.tiles[0], extent) as Tile] });
  }
  return runs;
}

export async function createBase(config: BaseConfig, context: RasterContext): Promise<Base> {
  const sources = await sourcesOf(config, context);
  const [first] = sources;
  const grids = sources
    .filter((source) => source.config === first.config)
    .map(async ({ tiles }) => (await placeRaster(extentOf(tiles), context)).outputGrid(first.config.pixel_size));
  const grid = unionOf(await within(first.field, () => Promise.all(grids)));

  const links: Link[] = [];
  const rasters: BaseRaster[] = [];
  const runs = joined(sources);
  for (const [index, { config, field, blendM, tiles }] of runs.entries()) {
    const raster = await within(field, () => rasterOf(tiles, context));
    const { placement } = raster;
    const cells = lowPassed(raster, config.low_pass);
    links.push({ cells, placement, resampling: config.resampling, blendM });
    rasters.push({
      cells,
      ownCellM: placement.spacingM,
      // A DEM's own blur is about four cells wide at half height, which is 1.7 cells as a standard deviation.
      cellM: Math.max(placement.spacingM, config.low_pass / 1.7),
      grid: placement.warp ? undefined : placement.grid,
      window: index < runs.length - 1 ? windowOf(placement.outputGrid(null)) : undefined,
    });
  }
  const sampler = links.length === 1 ? samplerOf(links[0]) : undefined;
  const heights = sampler ?? chainOf(links, context.body);
  return { grid, cellM: rasters[0].cellM, rasters, sampler, sample: (samples, out) => heights.sample(samples, out) };
}

/**
 * The place of the raster that gives the base its cells, which the body is fitted to before any base is made, and
 * whether the base has no other ground.
 */
export async function georeferenceOf(config: BaseConfig, inputs: Inputs): Promise<Georeference & { isAll: boolean }> {
  if (config.type === 'chain')
    return {
      ...(await within(['sources', 0], () => georeferenceOf(inChain(config.sources[0], []), inputs))),
      isAll: false,
    };
  const sets = latticesOf((await heightFiles(config, inputs)).files);
  return { ...extentOf(sets[0]), isAll: sets.length === 1 };
}
