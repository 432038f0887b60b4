/** MuJoCo's binary height field: its rows and columns as two int32, then float32 values, south row first. */
import type { Tile } from '../../../core/geometry/grid.ts';
import { bytesOf } from '../../../formats/mesh/part.ts';
import { MJCF_END, mjcfStart } from '../../../formats/mjcf.ts';
import { towardSun } from '../../../surface/lighting.ts';
import { fitSheet } from '../area.ts';
import { planesOf } from '../blocks.ts';
import { BOULDER_FILES } from '../boulders.ts';
import { writePlants } from '../plant-files.ts';
import { cut, wholeOf } from '../sheet.ts';
import { step } from '../writer.ts';
import { type Target, typed } from './target.ts';

const [USUAL_SIDE, LARGEST_SIDE] = [2049, 8193];
/** Each is a mesh of its own, which MuJoCo compiles as it loads. */
const MOST_PLANTS = 5000;
const STRIP_ROWS = 256;
const FILES = { world: BOULDER_FILES.mjcf, heights: 'height.bin', texture: 'colour.png' };

const rowsStep = step('rows', ({ reader }, tile: Tile) => {
  const { width, height } = tile;
  const heightsM = reader.heights(tile).map((heightM) => heightM - reader.range.lowestM);
  const rows = new Float32Array(width * height);
  for (let row = 0; row < height; row++)
    rows.set(heightsM.subarray(row * width, (row + 1) * width), (height - 1 - row) * width);
  return bytesOf(rows);
});

export const mujoco: Target = (area) => {
  const sizing = { mostSide: LARGEST_SIDE, usualSide: USUAL_SIDE, acceptsAny: true };
  const { sheet } = fitSheet(area, { ...sizing, atLeast: (size) => ({ size }) });
  return {
    sheets: [sheet],
    reads: ['weights', 'colour'],
    models: 'mjcf',
    plants: { most: MOST_PLANTS },
    writingNs: 10,
    steps: [rowsStep],
    async write(writer) {
      const tile = wholeOf(sheet);
      const heights = writer.desk.create(FILES.heights);
      heights.append(bytesOf(Int32Array.of(tile.height, tile.width)));
      const strips = cut(sheet, [tile.width, STRIP_ROWS], 0).reverse();
      for await (const bytes of writer.each(rowsStep, strips, (strip) => strip)) heights.append(bytes);
      await writer.images([
        { kind: 'map', name: FILES.texture, tile, channels: planesOf('colour', 3) },
        ...writer.masks,
      ]);

      const { gravityMPerS2, sun } = writer.setting;
      const { lowestM, highestM } = writer.heights;
      const field = { uri: FILES.heights, spacingM: sheet.spacingM, rangeM: [lowestM, highestM] as const };
      const world = writer.desk.create(FILES.world);
      world.append(mjcfStart(field, tile, { texture: FILES.texture, gravityMPerS2, towardSun: towardSun(sun) }));
      await writer.boulders('mjcf', world);
      await writePlants(writer, 'mjcf', world);
      world.append(MJCF_END);
      const groundZ = typed(writer.heightAt([0, 0]));
      return {
        stepM: null,
        settings: { world: FILES.world, ground_z_at_origin: groundZ },
        steps: [
          `Load ${FILES.world}, or <include> it in a model in this folder. x is east, y is north and z is up.`,
          `The ground at the origin is at z = ${groundZ}, so spawn a robot above that.`,
        ],
      };
    },
  };
};
