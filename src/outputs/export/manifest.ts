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

export function manifestOf(
  name: string,
  request: Request,
  writer: Writer,
  survey: { voids: number; weights: number[] },
  outcome: Outcome,
) {
  const { source, stored, heights } = writer;
  const { grid, spacingM, projection, origin, cornerM } = stored[stored.length - 1].sheet;
  const totalWeight = survey.weights.reduce((sum, weight) => sum + weight, 0);
  return {
    format_version: FORMAT_VERSION,
    target: request.target,
    source: name,
    projection,
    origin: { x: origin[0], y: origin[1], height_m: outcome.originHeightM ?? 0 },
    grid: {
      width: grid.width,
      height: grid.height,
      spacing_m: spacingM,
      first_east_m: cornerM[0],
      first_north_m: cornerM[1],
    },
    heights: { lowest_m: heights.lowestM, highest_m: heights.highestM, step_m: outcome.stepM },
    no_data: { samples: survey.voids, height_m: heights.voidM },
    layers: survey.weights.map((weight, index) => ({ ...source.layers[index], share: weight / totalWeight })),
    boulders: writer.boulderCount,
    importer: outcome.settings,
  };
}

export type Manifest = ReturnType<typeof manifestOf> & { overlay: { mark: string; file: string }[] };

export function instructionsOf(
  { source, grid, origin, projection, heights, overlay }: Manifest,
  { steps }: Outcome,
): string {
  const place = projection === 'none' ? 'x and y' : 'longitude and latitude';
  return [
    `${source}: ${formatNumber(grid.width)} × ${formatNumber(grid.height)} samples, ${formatNumber(grid.spacing_m)} m apart.`,
    `Heights run from ${formatNumber(heights.lowest_m)} to ${formatNumber(heights.highest_m)} m.` +
      (projection === 'mercator' ? '' : ` The origin is at ${place} ${typed(origin.x)}, ${typed(origin.y)}.`),
    '',
    ...steps,
    ...(overlay.length > 0
      ? [`The overlay has a mask for each mark, and its places and paths are in ${FEATURES_FILE}.`]
      : []),
    ...overlay.map(({ mark, file }) => `  ${mark.padEnd(23)} ${file}`),
    '',
  ].join('\n');
}
