import { refuse, within } from '../../core/input/errors.ts';
import { boolean, group, list, nested, number, oneOf, optional, type Parsed, text } from '../../core/input/fields.ts';
import { unknownWord, validate } from '../../core/input/validate.ts';
import { checkRules, classRulesSchema } from '../../surface/land/rules.ts';
import { checkAscending, checkDistinct, colour, MOST_HEIGHT_M, pair } from './shared-fields.ts';

/** A class is a byte, and one value is kept to mean none. */
const MAX_CLASSES = 255;
export const NO_CLASS = 255;

const rate = (description: string) => number({ min: 0, max: 1000, unit: 'mm/yr' }, description);

const massif = group('massif', {
  floor_mm_yr: optional(rate("The uplift of the plain between massifs. Left out, an eighth of the class's rate.")),
  fraction: number(
    { min: 0, max: 1 },
    "The expected share of the class that is nearer the class's rate than the floor.",
  ),
});

const faults = group('faults', {
  per_1000km2: number({ min: 0, max: 1e6 }, 'How many faults start in each 1000 km² of this class.'),
  throw_m: pair(
    number({ min: 0, max: MOST_HEIGHT_M, unit: 'm' }),
    'The least and greatest step that a fault would build over the whole run, if nothing eroded it.',
  ),
  length_km: pair(number({ above: 0, unit: 'km' }), 'The shortest and longest fault.'),
});

const crater = group('crater', {
  rim_m: number({ above: 0, max: MOST_HEIGHT_M, unit: 'm' }, 'The height of the crest above the sea.'),
  floor_m: number(
    { min: -MOST_HEIGHT_M, max: MOST_HEIGHT_M, unit: 'm' },
    'The height of the floor; below 0 it is flooded.',
  ),
  rim_at: number({ default: 0.3, above: 0, below: 1 }, 'Where the crest lies, from 0 at the edge to 1 at the middle.'),
  wall_at: number({ default: 0.62, above: 0, max: 1 }, 'Where the inner wall meets the floor, on the same scale.'),
});

const volcano = group('volcano', {
  kind: oneOf(
    {
      cone: 'A stratovolcano: steep at the top, with a small crater.',
      shield: 'A low, broad dome with a summit pit.',
      caldera: 'A cone whose top has fallen in, with a lake inside.',
    },
    'cone',
    'Its form.',
  ),
  erosion: number({ default: 0.4, min: 0, max: 1 }, 'How deep the ravines down its flanks are; 0 is young and smooth.'),
});

const beds = group('beds', {
  thickness_m: number({ default: 150, min: 1, unit: 'm' }, 'The usual height of a cliff and the bench below it.'),
  contrast: number({ default: 6, min: 1, max: 50 }, 'How many times steeper a hard bed stands than a soft one.'),
  plateau: number(
    { default: 0, min: 0, max: 0.9 },
    'The share of the class that is still a level top, near `peak_m`: 0.6 gives canyons, 0.25 mesas, 0.05 buttes.',
  ),
});

const detail = group('class detail', {
  droplets_per_cell: optional(number({ min: 0, max: 10 }), 'Running water; less gives a few wadis for many gullies.'),
  strata_contrast: optional(number({ min: 0, max: 1 }), 'How sharply hard beds stand out as ledges.'),
  amplitude_m: optional(
    pair(number({ min: 0, max: MOST_HEIGHT_M, unit: 'm' }), 'The height of fine relief on flat and on steep ground.'),
  ),
});

const paintedClass = group('class', {
  name: text({}, 'What reports call the class.'),
  rgb: optional(colour('Its colour in the painting. Each pixel takes the class whose colour is nearest.')),
  sea: boolean(false, 'Whether it is water, to which rivers drain.'),
  depth_m: optional(
    number({ above: 0, max: MOST_HEIGHT_M, unit: 'm' }),
    'Sea or lake: the depth of open water. Left out, 200 and 30.',
  ),
  stroke: boolean(false, 'Whether it is an outline, to be shared out between the classes on either side.'),
  edge_class: optional(text({}), 'Stroke: the class that a patch becomes if it touches the top or bottom row.'),
  derived: boolean(false, 'Whether it is never painted and arises only as an `edge_class`. Its `rgb` is for maps.'),
  peak_m: optional(
    number({ min: 1, max: 30_000, unit: 'm' }),
    'Land: the height of its summits above the sea. The uplift that holds them up is found for you.',
  ),
  uplift_mm_yr: optional(rate('Land, in place of `peak_m`: how fast the rock rises.')),
  repose_deg: optional(
    number({ min: 1, max: 89, unit: '°' }),
    "Land: replaces the manifest's `repose_deg` on this rock.",
  ),
  beds: optional(nested(beds, undefined, 'Land: hard and soft layers, which wear into cliffs and benches.')),
  ice_line_m: optional(
    number({ unit: 'm' }),
    'Land: the height above which snow once fed glaciers, whose troughs remain.',
  ),
  volcano: optional(nested(volcano, undefined, 'Land: builds each patch of the class as a volcano, up to `peak_m`.')),
  lake: boolean(false, 'Whether it is still water above the sea, which rivers enter and one leaves.'),
  level_m: optional(
    number({ min: 1, max: MOST_HEIGHT_M, unit: 'm' }),
    "Lake: the height of its surface. Left out, its outlet's.",
  ),
  dry: boolean(false, 'Lake: a salt flat with no water, where rivers end.'),
  may_dry: boolean(
    false,
    'Lake: each patch is a salt flat if, in its climate, its rivers could not keep half of it wet.',
  ),
  k_mult: optional(
    number({ min: 1e-6, max: 1000 }),
    'Land: multiplies erodibility; soft rock is above 1. Left out, 1.',
  ),
  lithology_mix: optional(
    number({ min: 0, max: 1 }),
    "Land: how much the planet's rock provinces count here; 0 is even rock. Left out, 1.",
  ),
  massif: optional(nested(massif, undefined, 'Land: breaks the class into a plain with uplands standing in it.')),
  coastal_plain_km: optional(
    number({ min: 0, unit: 'km' }),
    'Land: the distance from the sea over which uplift climbs to its full rate.',
  ),
  coastal_floor_mm_yr: optional(rate('Land: the uplift at the waterline of a coastal plain. Left out, 0.02.')),
  faults: optional(nested(faults, undefined, 'Land: faults, which erosion carves into range fronts.')),
  crater: optional(nested(crater, undefined, 'Land: stamps each patch of the class as a crater, after erosion.')),
  snow: boolean(false, 'Land: draws the class as ice in previews. It changes no height.'),
  surface: optional(classRulesSchema, 'Land: its biome, and other rules for what covers it. It changes no height.'),
  detail: optional(nested(detail, undefined, "Land: replaces the manifest's `pipeline.detail` values on this ground.")),
});

export const legendSchema = group('legend', {
  image: optional(text({}), 'The painting, if the manifest names none. The path starts at this file.'),
  warn_distance: number({ default: 60, min: 0 }, 'A pixel further than this from every colour, in RGB, is reported.'),
  classes: list(nested(paintedClass, undefined, ''), { maxItems: MAX_CLASSES }, 'What each colour means.'),
});

export type Legend = Parsed<typeof legendSchema>;
export type PaintedClass = Legend['classes'][number];

export const isLand = ({ sea, stroke }: Pick<PaintedClass, 'sea' | 'stroke'>): boolean => !sea && !stroke;

export const kindOf = ({ sea, stroke, lake }: Pick<PaintedClass, 'sea' | 'stroke' | 'lake'>) =>
  sea ? 'sea' : stroke ? 'stroke' : lake ? 'lake' : 'land';

export const KEYS_OF_KIND = {
  sea: ['depth_m'],
  stroke: ['edge_class'],
  lake: ['depth_m', 'level_m', 'dry', 'may_dry'],
  land: [
    ...(['peak_m', 'repose_deg', 'beds', 'ice_line_m', 'volcano'] as const),
    ...(['uplift_mm_yr', 'k_mult', 'lithology_mix', 'massif', 'coastal_plain_km', 'coastal_floor_mm_yr'] as const),
    ...(['faults', 'crater', 'snow', 'surface', 'detail'] as const),
  ],
} as const;

/** Checks a legend, and fills in the defaults that depend on a class's kind. */
export function parseLegend(value: unknown, planet?: { shape: string; heightmap: string | null }): Legend {
  const legend = validate(legendSchema, value);
  const { classes } = legend;
  for (const [index, each] of classes.entries()) {
    within(['classes', index], () => {
      checkKind(each);
      if (each.edge_class) checkEdgeClass(each.edge_class, classes);
      if (kindOf(each) === 'land') checkLand(each, Boolean(planet?.heightmap));
    });
  }
  checkDistinct(
    'classes',
    classes.map(({ name, rgb, derived }) => ({ name, rgb: derived ? null : rgb })),
  );
  for (const [index, { name, derived }] of classes.entries()) {
    if (derived && !classes.some((other) => other.edge_class === name)) {
      refuse(['classes', index, 'derived'], `no stroke has "${name}" as its edge_class, so it would never appear`);
    }
  }
  if (planet?.shape !== 'flat' && !planet?.heightmap && !classes.some(({ sea }) => sea))
    refuse('classes', 'there is no sea for rivers to reach; give a class "sea": true');
  if (!classes.some((each) => kindOf(each) === 'land'))
    refuse('classes', 'there is no land; add a class with a "peak_m"');
  return { ...legend, classes: classes.map(withDefaults) };
}

function checkKind(each: PaintedClass): void {
  if (each.stroke && each.sea) refuse('stroke', 'a class is a stroke or a sea, not both');
  if (each.stroke && each.derived) refuse('derived', 'a stroke is painted, so it cannot be derived');
  if (!each.derived && !each.rgb) refuse('rgb', 'missing; give the painted colour, such as [153, 204, 102]');
  if (each.lake && !isLand(each)) refuse('lake', `a class is a ${kindOf(each)} or a lake, not both`);
  if (each.dry && each.depth_m) refuse('depth_m', 'has no effect on a dry lake');
  if (each.dry && each.may_dry) refuse('may_dry', 'has no effect on a lake that is always dry');
  const kind = kindOf(each);
  const own: readonly string[] = KEYS_OF_KIND[kind];
  for (const [otherKind, keys] of Object.entries(KEYS_OF_KIND)) {
    const stray = keys.find((key) => !own.includes(key) && each[key] !== null && each[key] !== false);
    if (stray) refuse(stray, `belongs to a ${otherKind} class, and "${each.name}" is a ${kind} class`);
  }
}

function checkEdgeClass(name: string, classes: PaintedClass[]): void {
  const known = classes.filter(({ stroke }) => !stroke).map((each) => each.name);
  if (known.includes(name)) return;
  const isStroke = classes.some((each) => each.name === name);
  refuse(
    'edge_class',
    isStroke ? `"${name}" is a stroke; name a land or sea class` : unknownWord('class', name, known),
  );
}

function checkLand(
  { uplift_mm_yr: uplift, massif, faults, crater, detail, ...each }: PaintedClass,
  hasHeightmap: boolean,
): void {
  const hasPeak = each.peak_m !== null;
  if (hasPeak && uplift !== null) refuse('uplift_mm_yr', 'and "peak_m" both say how high the class is; keep one');
  if (each.volcano && !hasPeak) refuse('peak_m', 'missing; give the height of the summit of the volcano');
  if (each.beds?.plateau && !hasPeak) refuse(['beds', 'plateau'], 'needs "peak_m", for the height of the plateau');
  if (crater && hasPeak) refuse('peak_m', 'has no effect on a crater, whose height is its "rim_m"');
  if (uplift === null && !hasPeak && !crater && !hasHeightmap) {
    refuse(
      'uplift_mm_yr',
      'missing; give a rate such as 0.08 or a height such as "peak_m": 800, or mark the class "sea": true',
    );
  }
  if (massif && uplift !== null && (massif.floor_mm_yr ?? 0) > uplift) {
    refuse(['massif', 'floor_mm_yr'], `must be at most the class's uplift_mm_yr, ${uplift}, which its massifs reach`);
  }
  if (each.coastal_floor_mm_yr !== null && each.coastal_plain_km === null) {
    refuse('coastal_floor_mm_yr', 'has no effect without "coastal_plain_km"');
  }
  within('faults', () => {
    checkAscending('throw_m', faults?.throw_m ?? null);
    checkAscending('length_km', faults?.length_km ?? null);
  });
  within('surface', () => each.surface && checkRules(each.surface));
  within('detail', () => checkAscending('amplitude_m', detail?.amplitude_m ?? null));
  if (crater && crater.wall_at <= crater.rim_at)
    refuse(['crater', 'wall_at'], `must be above rim_at, ${crater.rim_at}`);
  if (crater && crater.floor_m >= crater.rim_m) refuse(['crater', 'floor_m'], `must be below rim_m, ${crater.rim_m}`);
}

function withDefaults(each: PaintedClass): PaintedClass {
  if (each.sea) return { ...each, depth_m: each.depth_m ?? 200 };
  if (each.stroke) return each;
  if (each.lake) return { ...each, depth_m: each.dry ? null : (each.depth_m ?? 30) };
  return {
    ...each,
    k_mult: each.k_mult ?? 1,
    lithology_mix: each.lithology_mix ?? 1,
    coastal_floor_mm_yr: each.coastal_plain_km === null ? null : (each.coastal_floor_mm_yr ?? 0.02),
  };
}

/** A flag for each class, to be indexed by a raster of classes. */
export function classFlags<Class>(classes: readonly Class[], test: (each: Class) => unknown): Uint8Array {
  const flags = new Uint8Array(256);
  flags.set(classes.map((each) => (test(each) ? 1 : 0)));
  return flags;
}
