/** The text of a new world's manifest and legend. */

import { power } from '../../core/math/power.ts';
import type { Rgb } from '../settings/shared-fields.ts';
import type { Starter, StarterClass } from './starter.ts';

/** Kinds of ground to start from: a remark, and the legend's keys. */
const GROUNDS = {
  ocean: { remark: 'Water: rivers drain to it.', keys: { sea: true, depth_m: 400 } },
  shallows: { remark: 'Water, less deep.', keys: { sea: true, depth_m: 60 } },
  lowland: {
    remark: 'A plain, with hills on about a third of it.',
    keys: { uplift_mm_yr: 0.4, massif: { fraction: 0.3 } },
  },
  hills: {
    remark: 'Rolling ground, half of it raised.',
    keys: { uplift_mm_yr: 1, massif: { fraction: 0.6 } },
  },
  highland: {
    remark: 'Mountains.',
    keys: { uplift_mm_yr: 5 },
  },
  desert: {
    remark: 'Hard and soft beds, worn into steps.',
    keys: { uplift_mm_yr: 0.5, k_mult: 0.5, beds: { thickness_m: 60 } },
  },
  ice: { remark: '"snow" only colours the preview.', keys: { uplift_mm_yr: 0.3, lithology_mix: 0, snow: true } },
  outline: { remark: 'Not ground: it is shared out between the classes on either side.', keys: { stroke: true } },
};

export interface NewClass {
  readonly name: string;
  readonly rgb: Rgb;
  readonly ground: keyof typeof GROUNDS;
  /** Keys beyond those of its ground. */
  readonly more?: object;
}

const inLine = (value: unknown) =>
  JSON.stringify(value, null, 1)
    .replace(/\n */g, ' ')
    .replace(/\[ (.*?) \]/g, '[$1]');

export const keyed = ({ name, rgb, ground, more }: NewClass): StarterClass => ({
  name,
  rgb,
  remark: GROUNDS[ground].remark,
  keys: { ...GROUNDS[ground].keys, ...more },
});

export function legendText(classes: readonly StarterClass[]): string {
  const entries = classes.map(({ name, rgb, remark, keys }, index) => {
    const isNew = remark && classes.findIndex((other) => other.remark === remark) === index;
    return `${isNew ? `    // ${remark}\n` : ''}    ${inLine({ name, rgb, ...keys })}`;
  });
  return `{
  // Land has the height of its summits, "peak_m", or a rate of uplift. "terrane plan" prints both for every class.
  "classes": [
${entries.join(',\n')}
  ]
}
`;
}

const WAVELENGTH_A_JITTER = 6;

type Paths = Record<'template' | 'legend' | 'overlayLegend', string> & Record<'overlay' | 'palette', string | null>;

export function manifestText(
  { template, legend, overlayLegend, overlay, palette }: Paths,
  {
    shape,
    widthKm,
    cellM,
    jitterPx,
    jitterGain,
  }: Pick<Starter, 'shape' | 'widthKm' | 'cellM' | 'jitterPx' | 'jitterGain'>,
): string {
  // The defaults suit 100 km. They shrink more slowly than the world, or a small one would be all speckle.
  const scaled = (km: number) => Number((km * power(widthKm / 100, widthKm < 100 ? 0.7 : 0.9)).toPrecision(2));
  return `{
  "seed": 1, // another seed keeps the painting, and draws new massifs, rock, faults and bays
  "planet": {
    "template": ${JSON.stringify(template)},
    "legend": ${JSON.stringify(legend)},
    "overlay_legend": ${JSON.stringify(overlayLegend)}, // what "terrane overlay" places
${overlay ? `    "overlay": ${JSON.stringify(overlay)},\n` : ''}${palette ? `    "palette": ${JSON.stringify(palette)}, // the preview's colours\n` : ''}    "shape": "${shape}", // a cylinder's left and right edges meet; a flat world's do not; a sphere is a planet
    "${shape === 'flat' ? 'width_km' : 'circumference_km'}": ${widthKm}, // the width of the painting
    "cell_m": ${cellM}, // the detail of a bake; the heights do not depend on it
    "coast_jitter_px": ${jitterPx}, // how far the shore may stray from the painted line
    "coast_jitter_wavelength_px": ${Math.max(1, WAVELENGTH_A_JITTER * jitterPx)}, // the width of the largest bays
${jitterGain ? `    "coast_jitter_octaves": 7,\n    "coast_jitter_gain": ${jitterGain}, // how ragged the shore is\n` : ''}    "massif_wavelength_km": ${scaled(7)}, // the spacing of uplands: keep it well below the size of a landmass
    "lithology_wavelength_km": ${scaled(9)}, // the size of a province of one rock
    "fault_grain_km": ${scaled(45)}
  },
  // Builds the overlay's roads and towns into the ground. It needs no new bake.
  "pipeline": { "detail": { "layers": [{ "type": "grading" }] } }
}
`;
}

export function rampText(colours: readonly Rgb[]): string {
  const stops = colours.map((rgb, index) => inLine({ t: Number((index / (colours.length - 1)).toFixed(2)), rgb }));
  return `{\n  "land_stops": [\n    ${stops.join(',\n    ')}\n  ]\n}\n`;
}

export const RIVER_COLOUR = [0, 64, 255];

export const STARTER_OVERLAY_LEGEND = `{
  "marks": [
    // Only these three change the ground: a shore kept as painted, one roughened more, and the course of a river.
    { "name": "drawn_coast", "rgb": [255, 0, 255], "coast_jitter": 0 },
    { "name": "wild_coast", "rgb": [255, 128, 0], "coast_jitter": 2.5 },
    { "name": "river", "rgb": [${RIVER_COLOUR.join(', ')}], "kind": "path", "river": true },
    // "generate" lets a first draft be placed for you.
    { "name": "forest", "rgb": [0, 128, 0], "generate": { "kind": "forest" } },
    { "name": "town", "rgb": [220, 30, 30], "generate": { "kind": "settlement", "count": 8 } },
    { "name": "road", "rgb": [90, 60, 30], "kind": "path", "width_m": 8, "generate": { "kind": "road" } }
  ]
}
`;
