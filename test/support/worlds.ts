/** Small painted worlds, made in memory. */

import sharp from 'sharp';
import { pictureHash } from '../../src/commands/painted/picture-hash.ts';
import { Planner } from '../../src/painting/plan/planner.ts';
import { parseLegend } from '../../src/painting/settings/legend.ts';
import { parseManifest } from '../../src/painting/settings/manifest.ts';
import { parseOverlayLegend } from '../../src/painting/settings/overlay-legend.ts';
import { parsePalette } from '../../src/painting/settings/palette.ts';

export const SEA = [91, 175, 185];
export const GREEN = [153, 204, 102];
export const DARK = [68, 170, 102];
export const SAND = [238, 221, 153];
export const WHITE = [238, 238, 238];

export const OCEAN = { name: 'ocean', rgb: SEA, sea: true, depth_m: 100 };
export const LOWLAND = { name: 'lowland', rgb: GREEN, uplift_mm_yr: 0.08 };
export const HIGHLAND = { name: 'highland', rgb: DARK, uplift_mm_yr: 0.25 };

/** A picture whose pixels are `colourAt(x, y)`: RGB, or RGBA. */
export function paint(width, height, colourAt) {
  const rgba = new Uint8Array(4 * width * height).fill(255);
  for (let at = 0; at < width * height; at++) rgba.set(colourAt(at % width, Math.floor(at / width)), 4 * at);
  return { name: 'painting.png', width, height, rgba };
}

export const imageOf = ({ width, height, rgba }) => sharp(rgba, { raw: { width, height, channels: 4 } });

/** Whether a pixel lies in a disc, on a cylinder so many pixels round. */
export const disc = (round, centreX, centreY, radius) => (x, y) =>
  Math.hypot(Math.min(Math.abs(x - centreX), round - Math.abs(x - centreX)), y - centreY) < radius;

export function settingsOf({ classes = [OCEAN, LOWLAND], planet = {}, pipeline, seed = 1, marks }) {
  const manifest = parseManifest({ seed, planet: { legend: 'legend.json', circumference_km: 2, ...planet }, pipeline });
  const legend = parseLegend({ classes }, manifest.planet);
  return {
    manifest,
    legend,
    overlayLegend: marks ? parseOverlayLegend({ marks }, legend) : null,
    palette: parsePalette({}),
  };
}

export const planOf = (painting, options = {}) =>
  new Planner(pictureHash).plan(settingsOf(options), { painting, overlay: options.overlay ?? null });

/** The same world as files, for `workspace`. */
export const worldFiles = async (painting, { classes = [OCEAN, LOWLAND], planet = {}, pipeline } = {}) => ({
  'Planet.json': {
    seed: 1,
    planet: { template: 'painting.png', legend: 'legend.json', circumference_km: 2, ...planet },
    pipeline,
  },
  'legend.json': { classes },
  'painting.png': await imageOf(painting).png().toBuffer(),
});

/** How many places two arrays differ in. Quicker than comparing them with `toEqual`, and shorter to read. */
export const differences = (a, b) =>
  a.reduce((sum, value, at) => sum + Number(value !== b[at]), Math.abs(a.length - b.length));
