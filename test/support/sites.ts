import { readFileSync } from 'node:fs';
import { CUBE_FACES, cubeCoordinate, cubeDirection } from '../../src/core/geometry/cube.ts';
import { JsonDocument } from '../../src/core/input/document.ts';
import { memoryFiles } from '../../src/core/input/files.ts';
import { Project } from '../../src/outputs/project.ts';
import { Terrain } from '../../src/scene/terrain.ts';
import { tiffOf } from './tiff.ts';

export const MOON = { type: 'sphere', radius: 1_737_400 };

/** Opens a config, less its `schema_version`, with files held in memory. */
export const projectOf = (config, files = {}, onWarning = undefined) =>
  Project.open(JsonDocument.of({ schema_version: 1, ...config }), memoryFiles(files), onWarning);

export const terrainOf = async (config, files = {}) => new Terrain(await projectOf(config, files));

/** A GeoTIFF with north up and square cells, whose values are a function of x and y. */
export function demOf({ left, top, cell, width, height, ...layout }, heightAt) {
  const grid = { width, height, transform: [left, cell, 0, top, 0, -cell] };
  return tiffOf({ grid, bands: 1, tileSize: 64, compression: 'none', noData: Number.NaN, ...layout }, (column, row) =>
    heightAt(left + (column + 0.5) * cell, top - (row + 0.5) * cell),
  );
}

/** An ICQ model of a lopsided asteroid about 800 m across. */
export function potato(q = 8) {
  const lines = [q];
  const direction = [0, 0, 0];
  for (const face of CUBE_FACES.keys()) {
    for (let node = 0; node < (q + 1) ** 2; node++) {
      cubeDirection(face, cubeCoordinate(node % (q + 1), q), cubeCoordinate(Math.floor(node / (q + 1)), q), direction);
      const [x, y, z] = direction;
      lines.push(direction.map((part) => part * 0.4 * (1 + 0.3 * x * x + 0.12 * y - 0.15 * z * x)).join(' '));
    }
  }
  return Buffer.from(lines.join('\n'));
}

const CUBE_CORNER_LATITUDE = (Math.atan(Math.SQRT1_2) * 180) / Math.PI;

/** Awkward places on each kind of body. `metresPerUnit` is near enough to size a raster by. */
export const SITES = {
  'a plane, 8,000 km east': { body: { type: 'plane' }, x: 8_000_000, y: -276_455, metresPerUnit: 1 },
  'the Moon, on the date line': { body: MOON, x: 180, y: -20, metresPerUnit: 30_323 },
  'the Moon, at a cube corner': { body: MOON, x: 45, y: CUBE_CORNER_LATITUDE, metresPerUnit: 30_323 },
  'an ellipsoid, by its pole': {
    body: { type: 'ellipsoid', radii: [900, 600, 500] },
    x: 10,
    y: 87.5,
    metresPerUnit: 11.3,
  },
  'a shape model': { body: { type: 'shape_model', path: 'potato.icq' }, x: -45, y: 3, metresPerUnit: 7.7 },
};

/** The stacks in a layer's `cases.json`, and any more, with "$x" and "$y" set to the middle of a site. */
export function casesOf(type, { x, y }, more = {}) {
  const file = new URL(`../../src/layers/${type.replaceAll('_', '-')}/cases.json`, import.meta.url);
  const text = JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), ...more });
  return JSON.parse(text.replaceAll('"$x"', x).replaceAll('"$y"', y));
}

/** The files that layer cases may name: the shape model, and `dem.tif`, a positive raster 400 m wide around a site. */
export async function filesAt({ x, y, metresPerUnit, body }) {
  const cell = 4 / metresPerUnit;
  const top = body.type === 'plane' ? y + 50 * cell : Math.min(90, y + 50 * cell);
  const wave = (east, north) => 2 + Math.sin((east - x) / cell / 3) * Math.cos((north - y) / cell / 2);
  return {
    'potato.icq': potato(),
    'dem.tif': await demOf({ left: x - 50 * cell, top, cell, width: 100, height: 100 }, wave),
  };
}
