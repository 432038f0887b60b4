/** A stage of static triangle colliders, in chunks: PhysX may fail to prepare one large mesh, and only warn. */

import type { Tile } from '../../../core/geometry/grid.ts';
import { chunkLayer, gridLayer, stageLayer } from '../../../formats/mesh/usd.ts';
import { BOULDER_FILES } from '../boulders.ts';
import { gridText, textureOf, verticesOf } from '../chunks.ts';
import { ringStep } from '../horizon.ts';
import { step } from '../writer.ts';
import { chunkedSheet } from './mesh-sheet.ts';
import { MOST_PLANTS, type Target, typed } from './target.ts';

const STAGE = 'terrain.usda';
const CHUNKS = 'chunks';

const gridOf = ({ width, height }: Tile) => `grid_${width}x${height}.usda`;

export const usd: Target = (area, request) => {
  const { sheet, chunks, horizon } = chunkedSheet(area, request, 257);
  const hasHoles = request.voidHeightM === null;
  const chunkStep = step('chunk', ({ reader }, { name, tile }: (typeof chunks)[number]) => {
    const heightsM = reader.heights(tile, Number.NaN);
    const hasOwnGrid = hasHoles && heightsM.includes(Number.NaN);
    const grid = hasOwnGrid ? `${name}_grid.usda` : gridOf(tile);
    const { positions, normals } = verticesOf(reader, tile, hasHoles);
    return {
      ...(hasOwnGrid && { [grid]: gridText(tile, heightsM) }),
      [`${name}.usda`]: chunkLayer(positions, normals, grid, `${name}.png`),
      [`${name}.png`]: textureOf(reader, tile),
    };
  });
  return {
    sheets: [sheet],
    reads: ['weights', 'colour'],
    models: 'usd',
    plants: { form: 'usd', most: MOST_PLANTS },
    hasHoles,
    writingNs: 500,
    steps: [chunkStep, ringStep],
    async write(writer) {
      for (const [grid, tile] of new Map(chunks.map(({ tile }) => [gridOf(tile), tile])))
        writer.write(`${CHUNKS}/${grid}`, gridText(tile));
      for await (const files of writer.each(chunkStep, chunks, ({ tile }) => tile))
        for (const [name, data] of Object.entries(files)) writer.write(`${CHUNKS}/${name}`, data);
      const rings: { name: string }[] = [];
      for await (const { name, positions, normals, uvs, triangles, png } of horizon(writer, hasHoles)) {
        const upward = uvs.map((value, at) => (at % 2 === 1 ? 1 - value : value));
        writer.write(`${CHUNKS}/${name}_grid.usda`, gridLayer(triangles, upward));
        writer.write(`${CHUNKS}/${name}.usda`, chunkLayer(positions, normals, `${name}_grid.usda`, `${name}.png`));
        writer.write(`${CHUNKS}/${name}.png`, png);
        rings.push({ name });
      }
      await writer.images(writer.masks);
      await writer.boulders('usd');
      const others = {
        Boulders: writer.boulderCount > 0 && BOULDER_FILES.usd,
        Water: writer.waterMesh,
        Plants: writer.plants[0]?.file,
      };
      const layers = [
        ...[...chunks, ...rings].map(({ name }) => ({ name, path: `${CHUNKS}/${name}.usda` })),
        ...Object.entries(others).flatMap(([name, path]) => (path ? { name, path } : [])),
      ];
      writer.write(STAGE, stageLayer(layers, writer.setting.gravityMPerS2, writer.setting.sun));
      const groundZ = typed(writer.heightAt([0, 0]));
      return {
        stepM: null,
        settings: { stage: STAGE, chunks: chunks.length, ground_z_at_origin: groundZ },
        steps: [
          `Open ${STAGE}, or add it to a stage as a reference. It is in metres: x is east, y is north and z is up.`,
          'The ground and any boulders are static colliders. A reference leaves out the physics scene and the sun.',
          `The ground at the origin is at z = ${groundZ}, so spawn a robot above that.`,
        ],
      };
    },
  };
};
