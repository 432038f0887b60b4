/** Terrain3D: a pixel for each vertex, north row first, in square regions on a grid of 32 × 32 about the origin. */

import { InputError } from '../../../core/input/errors.ts';
import { fitSheet } from '../area.ts';
import { planesOf } from '../blocks.ts';
import type { Image } from '../images.ts';
import SCRIPT from '../scripts/import_godot.gd?raw' with { type: 'text' };
import { cut, eastOf, northOf, type Pair } from '../sheet.ts';
import { MOST_PLANTS, type Target, tileOf } from './target.ts';

const REGIONS_ACROSS = 32;
const [SMALLEST_REGION, USUAL_REGION, LARGEST_REGION] = [64, 256, 2048];
/** Godot's images hold 16,384² pixels. */
const [USUAL_TILE, LARGEST_TILE] = [8192, 16_384];
/** It has 32 textures, but the last two as overlays could give a control word the bits of a NaN. */
const MOST_LAYERS = 30;
const MOST_MESHES = 32;
/** Terrain3D clamps its vertex spacing to these. */
const SPACINGS_M = [0.25, 100] as const;
const SCRIPT_FILE = 'import_godot.gd';

/** Terrain3D reads alpha as a change of roughness, and half way is none. */
const PLAIN_ROUGHNESS = 128;

const powerOfTwoFrom = (value: number) => 2 ** Math.ceil(Math.log2(value));

export const godot: Target = (area, request) => {
  const { layers } = area.source;
  if (layers.length > MOST_LAYERS)
    throw new InputError(`this world has ${layers.length} layers, and Terrain3D's control map takes ${MOST_LAYERS}`);
  const { sheet, region } = fitSheet(area, {
    mostSide: REGIONS_ACROSS * LARGEST_REGION,
    isOriginSample: true,
    spacingsM: SPACINGS_M,
    atLeast(needed) {
      const usual = Math.min(USUAL_REGION, powerOfTwoFrom(Math.min(...needed) / 8));
      const region = Math.max(SMALLEST_REGION, usual, powerOfTwoFrom(Math.max(...needed) / REGIONS_ACROSS));
      // As many regions on each side of the origin.
      const [width, height] = needed.map((count) => 2 * region * Math.ceil(count / region / 2));
      return { size: [width, height] as Pair, region };
    },
  });
  const expected = `a multiple of the region size, ${region}, up to ${LARGEST_TILE}`;
  const side = tileOf(request, expected, (each) => each % region === 0 && each <= LARGEST_TILE) ?? USUAL_TILE;
  const parts = cut(sheet, [side, side], 0);
  return {
    sheets: [sheet],
    reads: ['weights', 'colour'],
    tiles: parts,
    models: 'gltf',
    plants: { form: 'list', most: MOST_PLANTS, mostSpecies: MOST_MESHES },
    writingNs: 300,
    async write(writer) {
      const tiles = parts.map((part) => {
        const index = parts.length > 1 ? `_x${part.x}_z${part.y}` : '';
        const position = [eastOf(sheet, part.column), 0, 0 - northOf(sheet, part.row)];
        return {
          height: `height${index}.exr`,
          control: `control${index}.exr`,
          color: `color${index}.png`,
          position,
          first_vertex: [part.column - sheet.grid.width / 2, part.row - sheet.grid.height / 2],
          part,
        };
      });
      await writer.images(
        tiles.flatMap(({ height, control, color, part: tile }): Image[] => [
          { kind: 'heightExr', name: height, tile },
          { kind: 'godotControl', name: control, tile, channels: planesOf('weights', layers.length) },
          { kind: 'map', name: color, tile, channels: [...planesOf('colour', 3), PLAIN_ROUGHNESS] },
        ]),
      );
      await writer.boulders('gltf');
      writer.write(SCRIPT_FILE, SCRIPT);
      // Or Godot would import each table as a translation.
      if (writer.plants.length > 0) writer.write('plants/.gdignore', '');
      return {
        stepM: null,
        settings: {
          region_size: region,
          vertex_spacing: sheet.spacingM,
          tiles: tiles.map(({ part, ...tile }) => tile),
        },
        steps: [
          `Put this folder in a project that has Terrain3D, and open a 3D scene. Open ${SCRIPT_FILE}, and choose File > Run.`,
          `The terrain gets regions of ${region} vertices, ${sheet.spacingM} m apart. North is -Z.`,
          'The color map tints the textures, so turn off Show Colormap in the material once you have your own. Give them these ids:',
          ...layers.map(({ name }, layer) => `  ${String(layer).padEnd(3)} ${name}`),
        ],
      };
    },
  };
};
