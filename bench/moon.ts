import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { JsonDocument } from '../src/core/input/document.ts';

const { body, layers } = new JsonDocument('moon', readFileSync('examples/whole-moon.json', 'utf8')).value as {
  body: { radius: number };
  layers: object[];
};

export const MOON_RADIUS_M = body.radius;
export const MOON_CELL_M = 10;

/** Writes a config for square patches of the example Moon at 10 m, each at a longitude and latitude. */
export function moonPatches(folder: string, side: number, centres: number[][]): string {
  const outputs = centres.map(([centre_x, centre_y], index) => ({
    type: 'heightmap',
    path: `moon-${index}.tif`,
    region: { width: side, height: side, pixel_size: MOON_CELL_M, centre_x, centre_y },
  }));
  const path = join(folder, 'moon.json');
  writeFileSync(path, JSON.stringify({ schema_version: 1, body, layers, outputs }));
  return path;
}
