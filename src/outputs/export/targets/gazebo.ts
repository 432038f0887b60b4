/** Gazebo's heightmap: one square of 2ⁿ + 1, north row first, with z = pos.z + v / 65535 × size.z. */

import { png } from '../../../formats/png.ts';
import { heightmapModel, WORLD_END, worldStart } from '../../../formats/sdf.ts';
import { towardSun } from '../../../surface/lighting.ts';
import { fitSheet, powerOfTwoPlusOne } from '../area.ts';
import { planesOf } from '../blocks.ts';
import { BOULDER_FILES } from '../boulders.ts';
import { TOP_LEVEL } from '../images.ts';
import { writePlants } from '../plant-files.ts';
import { type Pair, wholeOf } from '../sheet.ts';
import { type Target, typed } from './target.ts';

const [USUAL_SIDE, LARGEST_SIDE] = [2049, 8193];
/** Gazebo has no instancing, so each plant is an element of its own. */
const MOST_PLANTS = 20_000;
const FILES = { world: BOULDER_FILES.sdf, heightmap: 'height.png', diffuse: 'colour.png', normal: 'flat_normal.png' };
/** A texture must name a normal map. */
const FLAT = { width: 4, height: 4, rgb: Uint8Array.from({ length: 48 }, (_, at) => (at % 3 === 2 ? 255 : 128)) };

export const gazebo: Target = (area) => {
  const { sheet } = fitSheet(area, {
    mostSide: LARGEST_SIDE,
    usualSide: USUAL_SIDE,
    atLeast(needed) {
      const side = powerOfTwoPlusOne(Math.max(...needed));
      return { size: [side, side] as Pair };
    },
  });
  return {
    sheets: [sheet],
    reads: ['weights', 'colour'],
    models: 'sdf',
    plants: { most: MOST_PLANTS },
    writingNs: 0,
    async write(writer) {
      const tile = wholeOf(sheet);
      await writer.images([
        { kind: 'heightPng', name: FILES.heightmap, tile },
        { kind: 'map', name: FILES.diffuse, tile, channels: planesOf('colour', 3) },
        ...writer.masks,
      ]);
      writer.write(FILES.normal, png(FLAT, 'rgb', FLAT.rgb));
      const { lowestM, highestM } = writer.heights;
      const sideM = (tile.width - 1) * sheet.spacingM;
      const size = [sideM, sideM, highestM - lowestM] as const;
      const { gravityMPerS2, sun } = writer.setting;
      const heightmap = {
        uri: FILES.heightmap,
        side: tile.width,
        spacingM: sheet.spacingM,
        rangeM: [lowestM, highestM] as const,
      };
      const world = writer.desk.create(FILES.world);
      world.append(worldStart(gravityMPerS2, towardSun(sun)) + heightmapModel(heightmap, FILES));
      await writer.boulders('sdf', world);
      await writePlants(writer, 'sdf', world);
      world.append(WORLD_END);
      const groundZ = typed(writer.heightAt([0, 0]));
      return {
        stepM: size[2] / TOP_LEVEL,
        settings: { world: FILES.world, size, ground_z_at_origin: groundZ },
        steps: [
          `Run: gz sim ${FILES.world}`,
          'x is east, y is north and z is up.',
          `The ground at the origin is at z = ${groundZ}, so spawn a robot above that.`,
        ],
      };
    },
  };
};
