import { refuse, within } from '../../core/input/errors.ts';
import {
  boolean,
  group,
  implied,
  integer,
  list,
  nested,
  number,
  oneOf,
  optional,
  type Parsed,
  seed,
  text,
} from '../../core/input/fields.ts';
import { validate } from '../../core/input/validate.ts';
import type { WorldForm } from '../../processes/land.ts';
import { checkRules, landSchema } from '../../surface/land/rules.ts';
import { detailLayerSchema } from './detail-layers.ts';
import { USUAL_RANGE_M } from './elevation-range.ts';
import { checkAscending, MOST_HEIGHT_M, pair } from './shared-fields.ts';

const planet = group('planet', {
  template: optional(text({}), "The painting, a PNG or JPEG. Left out, it is the legend's `image`."),
  legend: optional(text({}), 'The file that says what each colour of the painting means. A `heightmap` needs none.'),
  heightmap: optional(text({}), 'A grey picture or a DEM to erode. Its large forms and its coast, at 0 m, are kept.'),
  heightmap_range_m: optional(
    pair(
      number({ min: -MOST_HEIGHT_M, max: MOST_HEIGHT_M, unit: 'm' }),
      "The heights of a heightmap picture's black and white.",
    ),
  ),
  overlay: optional(text({}), "The second painting, of marks. Left out, it is the overlay legend's `image`, or blank."),
  overlay_legend: optional(text({}), 'The file that says what each colour of the overlay means.'),
  palette: optional(text({}), 'The file that says how previews are coloured and lit.'),
  shape: optional(
    oneOf(
      {
        cylinder: 'The left and right edges meet, and there is open water beyond the top and bottom.',
        flat: 'A region, whose land may run off any edge.',
        sphere: 'A planet, painted twice as wide as high, in equal steps of longitude and latitude.',
      },
      undefined,
      '',
    ),
    'How the painting is wrapped. Left out, `cylinder` if there is a `circumference_km`, and otherwise `flat`.',
  ),
  circumference_km: optional(
    number({ above: 0, max: 1e6, unit: 'km' }),
    'The distance round a cylinder, or round the equator of a sphere.',
  ),
  width_km: optional(
    number({ above: 0, max: 1e6, unit: 'km' }),
    'The width of a flat world. Left out, that of its `heightmap`, if that is a DEM in metres.',
  ),
  cell_m: number(
    { default: 8, min: 0.01, unit: 'm' },
    'The side of a cell of the bake. It sets the detail, and not the heights.',
  ),
  elevation_range_m: implied(
    pair(number({ unit: 'm' }), ''),
    USUAL_RANGE_M,
    'The heights that 0 and 65535 stand for in a 16-bit PNG. Left out, it widens if the ground needs more.',
  ),
  margin_km: number(
    { default: 0.5, min: 0, unit: 'km' },
    'The water around a region. Landmasses closer than twice this are solved as one region.',
  ),
  min_landmass_km2: number({ default: 0.005, min: 0, unit: 'km²' }, 'Any smaller landmass is turned to sea.'),
  massif_wavelength_km: number(
    { default: 7, min: 0.001, unit: 'km' },
    'The spacing of uplands within classes that have a `massif`. Keep it well below the size of a landmass.',
  ),
  lithology_wavelength_km: number(
    { default: 9, min: 0, unit: 'km' },
    'The size of a province of one rock type; 0 makes all rock alike.',
  ),
  fault_grain_km: number(
    { default: 45, min: 0.001, unit: 'km' },
    'The distance over which the direction of faults swings. Faults much closer than this run side by side.',
  ),
  coast_jitter_px: optional(
    number({ min: 0, max: 10_000, unit: 'px' }),
    'The most that roughening moves a shore; 0 keeps it as painted. Left out, 48 for each 7738 px of width.',
  ),
  coast_jitter_wavelength_px: optional(
    number({ min: 1, unit: 'px' }),
    'The width of the largest bays that roughening cuts. Left out, 384 for each 7738 px of width.',
  ),
  coast_jitter_octaves: integer(
    { default: 5, min: 1, max: 12 },
    'How many sizes of bay there are, each half the last.',
  ),
  coast_jitter_gain: number({ default: 0.55, min: 0, max: 1 }, "Each size of bay's depth, as a share of the last's."),
  border_jitter_px: optional(
    number({ min: 0, max: 10_000, unit: 'px' }),
    'How far borders between land classes wander and blend; 0 keeps them as painted. ' +
      'Left out, 160 for each 7738 px of width.',
  ),
});

const fluvial = group('fluvial', {
  k: number({ default: 5e-5, above: 0, max: 1, unit: 'm^(1−2m)/yr' }, 'Erodibility K in the law E = K A^m S^n.'),
  m: number({ default: 0.5, above: 0, max: 2 }, 'The power of drainage area in that law.'),
  n: number({ default: 1, min: 0.5, max: 4 }, 'The power of slope in that law.'),
  steps: integer(
    { default: 1000, min: 1, max: 1e6 },
    'Steps of the stepwise solver, and effort for the fast one. A fault builds its throw over `steps` × `dt_yr`.',
  ),
  dt_yr: number({ default: 1500, above: 0, unit: 'yr' }, 'The length of a step.'),
  critical_area_m2: number({ default: 0, min: 0, unit: 'm²' }, 'Rivers cut only where more than this drains.'),
  diffusivity_m2_yr: number(
    { default: 0.02, min: 0, unit: 'm²/yr' },
    "Soil creep, multiplied like K by each cell's rock. More gives longer, rounder hillsides.",
  ),
  repose_deg: number(
    { default: 35, min: 1, max: 89, unit: '°' },
    'The slope that hillsides of ordinary rock approach. Harder rock stands steeper.',
  ),
});

const lithology = group('lithology', {
  types: integer({ default: 3, min: 1, max: 32 }, 'How many kinds of rock share the planet, in equal areas.'),
  k_multipliers: list(
    number({ min: 1e-6, max: 1000 }),
    { default: [0.6, 1, 1.8], minItems: 1, maxItems: 32 },
    'What each kind multiplies erodibility by: one number for each of `types`.',
  ),
});

const detail = group('detail', {
  cell_m: number({ default: 2, above: 0, unit: 'm' }, 'The side of a cell in a detail tile.'),
  tile_km: number({ default: 5, above: 0, unit: 'km' }, 'The side of a detail tile.'),
  droplets_per_cell: number({ default: 0.175, min: 0, max: 10 }, 'How much running water cuts gullies.'),
  strata_contrast: number({ default: 0.5, min: 0, max: 1 }, 'How sharply hard beds stand out as ledges.'),
  amplitude_m: pair(
    number({ min: 0, max: MOST_HEIGHT_M, unit: 'm' }),
    'The height of fine relief on flat and on steep ground.',
    [2, 6],
  ),
  plants: boolean(true, 'Whether trees and shrubs that suit each biome grow, if no `scatter` layer is given.'),
  layers: list(detailLayerSchema, { default: [] }, 'Layers of the engine, put on the finished detail in order.'),
});

const climate = group('climate', {
  warming_c: number(
    { default: 0, min: -60, max: 60, unit: '°C' },
    "Added to every temperature; 0 is like the Earth's.",
  ),
  rain_scale: number({ default: 1, min: 0, max: 20 }, 'Multiplies all rain.'),
  height_scale: optional(
    number({ min: 0, max: 10_000 }),
    'How many times higher the weather takes the land to be. Left out, 1 on a flat world or where any height is given in metres, and otherwise (40075 / `circumference_km`)^0.4.',
  ),
});

const pipeline = group('pipeline', {
  fluvial: nested(fluvial, {}, 'The erosion law.'),
  lithology: nested(lithology, {}, 'The kinds of rock.'),
  sediment: boolean(true, 'Whether rivers lay flood plains, fans and deltas, and cliffs shed scree.'),
  rain: boolean(true, 'Whether rivers cut by the rain of the climate. If not, rain is the same everywhere.'),
  detail: nested(detail, {}, 'What detail tiles add to a bake.'),
  climate: nested(climate, {}, 'The weather: of the climate maps, and of the rain that rivers cut with.'),
});

export const manifestSchema = group('Planet.json', {
  seed: seed(0, 'Draws all that was not painted: massifs, rock, faults and the detail of coasts.'),
  planet: nested(planet, undefined, 'The files, size and large patterns of the world. Paths start at this file.'),
  pipeline: nested(pipeline, {}, 'How the ground is made.'),
  surface: optional(landSchema, "What covers it, where a class's own `surface` does not say. It changes no height."),
});

type Typed = Parsed<typeof manifestSchema>;
/** `circumference_km` is the width of a world of any shape, or 0 until its heightmap has been read. */
export type Manifest = Omit<Typed, 'planet'> & {
  planet: Typed['planet'] & { shape: WorldForm; circumference_km: number };
};

function sized(typed: Typed['planet']): Manifest['planet'] {
  const { circumference_km: roundKm, width_km: widthKm, heightmap } = typed;
  const shape = typed.shape ?? (roundKm === null && (widthKm !== null || heightmap) ? 'flat' : 'cylinder');
  if (shape !== 'flat' && widthKm !== null)
    refuse('width_km', `is for a flat world; a ${shape} has "circumference_km"`);
  if (shape !== 'flat' && roundKm === null)
    refuse('circumference_km', 'missing; give the ground that the width of the painting covers');
  if (shape === 'flat' && roundKm !== null && roundKm !== widthKm)
    refuse('circumference_km', 'is for a world that wraps; a flat one has "width_km"');
  if (shape === 'flat' && widthKm === null && !heightmap)
    refuse('width_km', 'missing; give the ground that the width of the painting covers');
  if (!typed.legend && (!heightmap || typed.template))
    refuse('legend', 'missing; name the file that says what each colour of the painting means');
  if (typed.heightmap_range_m && !heightmap) refuse('heightmap_range_m', 'has no effect without "heightmap"');
  checkAscending('heightmap_range_m', typed.heightmap_range_m);
  return { ...typed, shape, circumference_km: roundKm ?? widthKm ?? 0 };
}

export function parseManifest(value: unknown): Manifest {
  const typed = validate(manifestSchema, value);
  const manifest = { ...typed, planet: within('planet', () => sized(typed.planet)) };
  const { elevation_range_m: range, overlay, overlay_legend } = manifest.planet;
  within('surface', () => manifest.surface && checkRules(manifest.surface));
  within('planet', () => {
    checkAscending('elevation_range_m', range ?? null);
    if (range && range[0] === range[1]) refuse('elevation_range_m', 'the two heights must differ');
    if (overlay && !overlay_legend) refuse('overlay', 'needs "overlay_legend" beside it, to say what its colours mean');
  });
  const { types, k_multipliers: multipliers } = manifest.pipeline.lithology;
  if (multipliers.length !== types) {
    refuse(
      ['pipeline', 'lithology', 'k_multipliers'],
      `holds ${multipliers.length} numbers, but "types" is ${types}; give one for each type`,
    );
  }
  within(['pipeline', 'detail'], () => checkAscending('amplitude_m', manifest.pipeline.detail.amplitude_m));
  return manifest;
}

/** The width of painting that the defaults in pixels are stated for. */
const REFERENCE_WIDTH_PX = 7738;

/** The manifest with the defaults that depend on other values filled in. Heights asked for in metres are the weather's too. */
export function resolveManifest(manifest: Manifest, paintingWidth: number, isInMetres = false) {
  const { planet, pipeline } = manifest;
  const scale = paintingWidth / REFERENCE_WIDTH_PX;
  return {
    ...manifest,
    planet: {
      ...planet,
      elevation_range_m: planet.elevation_range_m ?? USUAL_RANGE_M,
      coast_jitter_px: planet.coast_jitter_px ?? (planet.heightmap ? 0 : 48 * scale),
      coast_jitter_wavelength_px: planet.coast_jitter_wavelength_px ?? Math.max(1, 384 * scale),
      border_jitter_px: planet.border_jitter_px ?? 160 * scale,
    },
    pipeline: {
      ...pipeline,
      climate: { ...pipeline.climate, height_scale: pipeline.climate.height_scale ?? (isInMetres ? 1 : null) },
    },
  };
}

export type ResolvedManifest = ReturnType<typeof resolveManifest>;
