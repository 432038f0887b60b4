/** A small painted world, as people type its files, for the studio to open. */
import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { workspace } from './workspace.ts';
import { DARK, disc, GREEN, imageOf, paint, SEA } from './worlds.ts';

export const [WIDTH, HEIGHT] = [200, 100];
export const FOREST = [0, 128, 0];
export const TOWN = [220, 30, 30];

const [island, islet] = [disc(WIDTH, 100, 50, 38), disc(WIDTH, 30, 20, 5)];
export const PAINTING = paint(WIDTH, HEIGHT, (x, y) => (island(x, y) || islet(x, y) ? GREEN : SEA));

export const MANIFEST = `{
  // Two kilometres round.
  "seed": 1,
  "planet": {
    "template": "Isle.png", // the first sketch
    "legend": "legend.json",
    "overlay_legend": "marks.json",
    "circumference_km": 2,
    "margin_km": 0.05,
    "coast_jitter_px": 0
  }
}
`;

export const LEGEND = `{
  "_about": "Für die Insel",
  "classes": [
    { "name": "ocean", "rgb": [${SEA}], "sea": true, "depth_m": 100 },
    /* Keep this gentle. */
    { "name": "lowland", "rgb": [${GREEN}], "uplift_mm_yr": 0.08 }, // pasture
    { "name": "highland", "rgb": [${DARK}], "uplift_mm_yr": 0.25 },
  ]
}
`;

const marks = [
  { name: 'forest', rgb: FOREST, generate: { kind: 'forest', wavelength_km: 0.2, not_classes: ['highland'] } },
  { name: 'town', rgb: TOWN },
];

export async function studioWorld(files = {}) {
  const space = workspace({
    'Planet.json': MANIFEST,
    'legend.json': LEGEND,
    'marks.json': { marks },
    'Isle.png': await imageOf(PAINTING).png().toBuffer(),
    ...files,
  });
  return { ...space, text: (name) => readFileSync(space.path(name), 'utf8') };
}

/** An image file's pixels, each as "r,g,b", or "" where it is clear. */
export async function coloursOf(file) {
  const rgba = await sharp(file).ensureAlpha().raw().toBuffer();
  return Array.from({ length: rgba.length / 4 }, (_, pixel) => {
    const [red, green, blue, alpha] = rgba.subarray(4 * pixel, 4 * pixel + 4);
    return alpha === 0 ? '' : [red, green, blue, ...(alpha < 255 ? [alpha] : [])].join();
  });
}
