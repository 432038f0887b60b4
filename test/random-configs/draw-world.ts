/** Draws a tiny painted world of any shape and scale, with a few of its fields drawn again. */
import { SCHEMAS } from '../../src/commands/schemas.ts';
import { validate } from '../../src/core/input/validate.ts';
import { parseLegend } from '../../src/painting/settings/legend.ts';
import { parseManifest } from '../../src/painting/settings/manifest.ts';
import { parseOverlayLegend } from '../../src/painting/settings/overlay-legend.ts';
import { parsePalette } from '../../src/painting/settings/palette.ts';
import { placesIn, withChange } from '../live-fields/changes.ts';
import { imageOf, paint } from '../support/worlds.ts';
import { byField, Dice, drawValue } from './dice.ts';

const CELLS_ACROSS = [32, 48, 64, 96];
const PATTERNS = ['blobs', 'blobs', 'blobs', 'blobs', 'stripes', 'specks', 'little sea'];

/** Each kind of land, at heights and lengths that suit a world so wide. */
function landsOf(widthKm) {
  const peak_m = Math.min(3000, 1 + 4 * widthKm);
  const faults = {
    per_1000km2: Math.min(1e6, 4e4 / widthKm ** 2),
    throw_m: [20, 60],
    length_km: [widthKm / 9, widthKm / 4],
  };
  return {
    plain: { uplift_mm_yr: 0.08, massif: { fraction: 0.3 }, coastal_plain_km: widthKm / 20, coastal_floor_mm_yr: 0.02 },
    faulted: { uplift_mm_yr: 0.25, faults, k_mult: 1, lithology_mix: 1, repose_deg: 35, snow: true },
    range: { peak_m, ice_line_m: peak_m / 2, surface: { forest: 0.5, tree_line: peak_m / 2 } },
    mesa: { peak_m, beds: { plateau: 0.3, thickness_m: 1 + peak_m / 4 }, detail: { amplitude_m: [2, 6] } },
    volcano: { peak_m, volcano: {} },
    crater: { crater: { rim_m: peak_m, floor_m: peak_m / 5 } },
    lake: { lake: true, depth_m: 5 },
    tarn: { lake: true, level_m: 1 + peak_m / 40 },
    pan: { lake: true, dry: true },
  };
}

const colourOf = (index) => [0, 1, 2].map((band) => 20 + 105 * (Math.floor(index / 3 ** band) % 3));

/** The class at each pixel: 0 is the sea, and 1 the usual land. */
function drawPattern(dice, width, height, count) {
  const disc = (index, share) => ({ index, x: width * dice.next(), y: height * dice.next(), radius: share * height });
  const discs = [
    ...[1, 2, 3].map(() => disc(1, 0.1 + 0.4 * dice.next())),
    ...Array.from({ length: count - 2 }, (_, more) => disc(2 + more, 0.03 + 0.25 * dice.next())),
  ];
  const blobs = (x, y) => discs.findLast((each) => Math.hypot(x - each.x, y - each.y) < each.radius)?.index ?? 0;
  const [pattern, stripePx] = [dice.pick(PATTERNS), dice.pick([1, 3, 9])];
  const classAt = {
    blobs,
    stripes: (x, y) => Math.floor((x + y * (stripePx % 2) * (count % 2)) / stripePx) % count,
    specks: (x, y) => (dice.next() < 0.3 ? Math.floor(count * dice.next()) : blobs(x, y)),
    'little sea': (x, y) => blobs(x, y) || Number(x + y > 2),
  }[pattern];
  return { pattern, classAt };
}

const SCHEMA_OF = {
  planet: SCHEMAS.planet(),
  legend: SCHEMAS.legend(),
  overlay: SCHEMAS.overlay(),
  palette: SCHEMAS.palette(),
};

/** These only make a longer job, name a file, or hold the other fields. */
const isLeftAlone = ({ path }) =>
  /^(planet\.(cell_m|circumference_km|width_km|shape|template|legend|heightmap\w*|overlay\w*|palette)|image|classes|marks|land_stops)$/.test(
    path.join('.'),
  );

function isValid({ planet, legend, overlay, palette }) {
  try {
    parseOverlayLegend(overlay, parseLegend(legend, parseManifest(planet).planet));
    return Boolean(parsePalette(palette));
  } catch (error) {
    if (error.name === 'InputError') return false;
    throw error;
  }
}

/** The files of a world by their names, and what was drawn. */
export async function drawWorld(seed) {
  const dice = new Dice(seed + 1e6);
  const shape = dice.pick(['cylinder', 'flat', 'sphere']);
  const width = dice.pick([32, 64, 96]);
  const height = shape === 'sphere' ? width / 2 : dice.pick([width / 4, width / 2, width]);
  const widthKm = Number((20 * dice.decades(dice.pick([1, 1, 3]))).toPrecision(3));
  const cellM = (1000 * widthKm) / dice.pick(CELLS_ACROSS);

  const lands = Object.entries(landsOf(widthKm));
  const chosen = [dice.pick(lands.slice(0, 4)), ...lands.filter(() => dice.next() < 0.3)];
  const classes = [['sea', { sea: true, depth_m: 100 }], ...new Map(chosen)].map(([name, keys], index) => ({
    name,
    rgb: colourOf(index),
    ...keys,
  }));
  const { pattern, classAt } = drawPattern(dice, width, height, classes.length);
  const pngOf = (colourAt) =>
    imageOf(paint(width, height, colourAt))
      .png()
      .toBuffer();
  const files = { 'painting.png': await pngOf((x, y) => colourOf(classAt(x, y))) };

  const planet = {
    template: 'painting.png',
    legend: 'legend.json',
    palette: 'palette.json',
    overlay: 'marks.png',
    overlay_legend: 'overlay.json',
    shape,
    [shape === 'flat' ? 'width_km' : 'circumference_km']: widthKm,
    cell_m: cellM,
    margin_km: widthKm / 100,
    min_landmass_km2: (widthKm / 30) ** 2,
    coast_jitter_px: dice.pick([0, 1, 4]),
    coast_jitter_wavelength_px: 12,
  };
  if (dice.next() < 0.2) {
    files['heights.png'] = await pngOf((x, y) => Array(3).fill(classAt(x, y) ? 120 + 90 * Math.sin(x / 5 + y / 7) : 0));
    Object.assign(planet, { heightmap: 'heights.png', heightmap_range_m: [-20, 20 * Math.sqrt(widthKm)] });
  }
  const marks = [
    { name: 'river', rgb: [0, 0, 255], kind: 'path', river: true, min_area_px: 1 },
    { name: 'harbour', rgb: [255, 0, 0], coast_jitter: 0.5, min_area_px: 1 },
    { name: 'town', rgb: [255, 255, 0], generate: { kind: 'settlement', count: 2 } },
    { name: 'wood', rgb: [0, 255, 0], generate: { kind: 'forest' } },
  ];
  const riverRow = Math.floor(1.5 * height * dice.next());
  files['marks.png'] = await pngOf((x, y) =>
    y === riverRow && x > width / 3 ? marks[0].rgb : x + y < 6 ? marks[1].rgb : [0, 0, 0, 0],
  );

  const detail = { cell_m: cellM / 4, tile_km: widthKm / 2 };
  const documents = {
    planet: { seed, planet, pipeline: { detail }, surface: {} },
    legend: { classes },
    overlay: { marks },
    palette: parsePalette({}),
  };
  const places = Object.entries(documents).flatMap(([name, typed]) =>
    [...placesIn(SCHEMA_OF[name], validate(SCHEMA_OF[name], typed), typed)].map((place) => ({ ...place, name })),
  );
  const fields = byField(places.filter((place) => !isLeftAlone(place)));
  const drawn = { shape, widthKm, cellM, pattern, classes: classes.map(({ name }) => name).join() };
  for (let left = dice.pick([2, 3, 5]); left > 0; left--) {
    dice.isExtreme = seed % 2 === 1;
    // Most fields suit only some classes, so each has many tries.
    const field = left === 1 ? fields[(7 * seed) % fields.length] : dice.pick(fields);
    for (let tries = 0; tries < 20; tries++) {
      const { name, path, schema, value } = dice.pick(field);
      const redrawn = drawValue(dice, schema, value);
      const changed = withChange(documents[name], path, redrawn);
      if (redrawn === value || !isValid({ ...documents, [name]: changed })) continue;
      documents[name] = changed;
      drawn[`${name} ${path.join('.')}`] = redrawn;
      break;
    }
  }
  for (const [name, document] of Object.entries(documents)) files[`${name}.json`] = JSON.stringify(document);
  return { files, drawn, cellM };
}
