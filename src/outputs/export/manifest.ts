/** What an export says of itself: to programs, and to whoever imports it. Nothing in it depends on the time or threads. */

import { formatNumber } from '../../core/input/errors.ts';
import { FEATURES_FILE } from './overlay.ts';
import type { Request } from './request.ts';
import { type Outcome, typed } from './targets/target.ts';
import type { Writer } from './writer.ts';

const FORMAT_VERSION = 1;
export const MANIFEST_FILE = 'export.json';
export const INSTRUCTIONS_FILE = 'IMPORT.txt';
export const VOIDS_FILE = 'no_data.png';

/** What an export holds besides its target's own files. */
export interface Contents {
  readonly maps: { name: string; files: string[] }[];
  readonly classes: Contents['maps'];
  readonly water: { file: string; mesh: string | null; rivers: number; bodies: number } | null;
  readonly roads: { file: string; roads: number; bridges: number } | null;
  /** The glTF files to add to a scene, at its origin. */
  readonly scenes: string[];
  readonly overlay: { mark: string; file: string }[];
}

export function manifestOf(
  name: string,
  request: Request,
  writer: Writer,
  survey: { voids: number; weights: number[] },
  { stepM, settings }: Outcome,
  contents: Contents,
) {
  const { source, stored, heights, setting } = writer;
  const { zeroM } = heights;
  const { grid, spacingM, projection, origin, cornerM } = stored[stored.length - 1].sheet;
  const totalWeight = survey.weights.reduce((sum, weight) => sum + weight, 0);
  return {
    format_version: FORMAT_VERSION,
    target: request.target,
    source: name,
    projection,
    origin: { x: origin[0], y: origin[1], height_m: zeroM },
    grid: {
      width: grid.width,
      height: grid.height,
      spacing_m: spacingM,
      first_east_m: cornerM[0],
      first_north_m: cornerM[1],
    },
    heights: { lowest_m: heights.lowestM + zeroM, highest_m: heights.highestM + zeroM, step_m: stepM },
    no_data: { samples: survey.voids, height_m: heights.voidM + zeroM },
    layers: survey.weights.map((weight, index) => ({ ...source.layers[index], share: weight / totalWeight })),
    boulders: writer.boulderCount,
    plants: writer.plants,
    ...contents,
    gravity_m_s2: setting.gravityMPerS2,
    sun: { azimuth_degrees: setting.sun.azimuthDegrees, elevation_degrees: setting.sun.elevationDegrees },
    importer: settings,
  };
}

export type Manifest = ReturnType<typeof manifestOf>;

export function instructionsOf(
  { source, grid, origin, projection, heights, overlay, maps, classes, water, roads, plants }: Manifest,
  { steps }: Outcome,
): string {
  const place = projection === 'none' ? 'x and y' : 'longitude and latitude';
  const names = (sets: Contents['maps']) => sets.map(({ name }) => name).join(', ');
  return [
    `${source}: ${formatNumber(grid.width)} × ${formatNumber(grid.height)} samples, ${formatNumber(grid.spacing_m)} m apart.`,
    `Heights run from ${formatNumber(heights.lowest_m)} to ${formatNumber(heights.highest_m)} m.` +
      (projection === 'mercator' || projection === 'geographic'
        ? ''
        : ` The origin is at ${place} ${typed(origin.x)}, ${typed(origin.y)}.`),
    ...(origin.height_m === 0 ? [] : [`Height 0 in the files is ${typed(origin.height_m)} m.`]),
    '',
    ...steps,
    '',
    ...(maps.length > 0 ? [`maps/ has ${names(maps)}, on the samples of the heights.`] : []),
    ...(classes.length > 0 ? [`classes/ has a mask for each of ${names(classes)}.`] : []),
    ...(water ? [`${water.file} has ${water.rivers} reaches of river, and ${water.bodies} lakes and seas.`] : []),
    ...(roads ? [`${roads.file} has ${roads.roads} stretches of road, and ${roads.bridges} bridges to build.`] : []),
    ...(plants.length > 0 ? ['Plants have stand-in models, to swap for your own:'] : []),
    ...plants.map(({ name, count, file }) => `  ${name.padEnd(23)} ${formatNumber(count)} in ${file}`),
    ...(overlay.length > 0
      ? [`The overlay has a mask for each mark, and its places and paths are in ${FEATURES_FILE}.`]
      : []),
    ...overlay.map(({ mark, file }) => `  ${mark.padEnd(23)} ${file}`),
    '',
  ].join('\n');
}
