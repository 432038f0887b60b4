/** The text of a new world's manifest and legend. */
import type { Rgb } from '../settings/shared-fields.ts';

/** Kinds of ground to start from: a remark, and the legend's keys. */
const GROUNDS = {
  ocean: { remark: 'Water: rivers drain to it.', keys: { sea: true, depth_m: 400 } },
  shallows: { remark: 'Water, less deep.', keys: { sea: true, depth_m: 60 } },
  lowland: {
    remark: 'A plain at the floor rate, with rolling uplands on about a fifth of it.',
    keys: { uplift_mm_yr: 0.08, massif: { floor_mm_yr: 0.015, fraction: 0.2 } },
  },
  hills: {
    remark: 'Rolling ground, half of it raised.',
    keys: { uplift_mm_yr: 0.12, massif: { floor_mm_yr: 0.03, fraction: 0.5 } },
  },
  highland: {
    remark: 'Ranges behind a coastal plain. Past 0.28 mm/yr, landslides and not rivers shape the ridges.',
    keys: {
      uplift_mm_yr: 0.24,
      massif: { floor_mm_yr: 0.08, fraction: 0.55 },
      coastal_plain_km: 0.8,
      faults: { per_1000km2: 40, throw_m: [80, 240], length_km: [4, 9] },
    },
  },
  desert: {
    remark: 'Less water does less work, so the same uplift stands steeper.',
    keys: { uplift_mm_yr: 0.06, k_mult: 0.5 },
  },
  ice: { remark: '"snow" only colours the preview.', keys: { uplift_mm_yr: 0.05, lithology_mix: 0, snow: true } },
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

export function legendText(classes: readonly NewClass[]): string {
  const entries = classes.map(({ name, rgb, ground, more }, index) => {
    const { remark, keys } = GROUNDS[ground];
    const isFirstOfKind = classes.findIndex((other) => other.ground === ground) === index;
    return `${isFirstOfKind ? `    // ${remark}\n` : ''}    ${inLine({ name, rgb, ...keys, ...more })}`;
  });
  return `{
  // A class says how fast its rock rises, never how high it is. "terrane plan" prints the slope that each rate gives.
  "classes": [
${entries.join(',\n')}
  ]
}
`;
}

const WAVELENGTH_A_JITTER = 6;

type Paths = Record<'template' | 'legend' | 'overlayLegend', string>;

export function manifestText(
  { template, legend, overlayLegend }: Paths,
  circumferenceKm: number,
  jitterPx: number,
): string {
  // The defaults suit 100 km. They shrink more slowly than the world, or a small one would be all speckle.
  const scaled = (km: number) => Number((km * (circumferenceKm / 100) ** 0.7).toPrecision(2));
  return `{
  "seed": 1, // another seed keeps the painting, and draws new massifs, rock, faults and bays
  "planet": {
    "template": ${JSON.stringify(template)},
    "legend": ${JSON.stringify(legend)},
    "overlay_legend": ${JSON.stringify(overlayLegend)}, // what "terrane overlay" places
    "circumference_km": ${circumferenceKm}, // the width of the painting; its left and right edges meet
    "cell_m": 8,
    "coast_jitter_px": ${jitterPx}, // how far the shore may stray from the painted line
    "coast_jitter_wavelength_px": ${WAVELENGTH_A_JITTER * jitterPx}, // the width of the largest bays
    "massif_wavelength_km": ${scaled(7)}, // the spacing of uplands: keep it well below the size of a landmass
    "lithology_wavelength_km": ${scaled(9)}, // the size of a province of one rock
    "fault_grain_km": ${scaled(45)}
  },
  // Builds the overlay's roads and towns into the ground. It needs no new bake.
  "pipeline": { "detail": { "layers": [{ "type": "grading" }] } }
}
`;
}

export const STARTER_OVERLAY_LEGEND = `{
  "marks": [
    // Only these two change the ground: one keeps a shore as it was painted, and one roughens it more.
    { "name": "drawn_coast", "rgb": [255, 0, 255], "coast_jitter": 0 },
    { "name": "wild_coast", "rgb": [255, 128, 0], "coast_jitter": 2.5 },
    // "generate" lets a first draft be placed for you.
    { "name": "forest", "rgb": [0, 128, 0], "generate": { "kind": "forest" } },
    { "name": "town", "rgb": [220, 30, 30], "generate": { "kind": "settlement", "count": 8 } },
    { "name": "road", "rgb": [90, 60, 30], "kind": "path", "width_m": 8, "generate": { "kind": "road" } }
  ]
}
`;
