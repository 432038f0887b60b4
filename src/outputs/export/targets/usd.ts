/** A stage of static triangle colliders, in chunks: PhysX may fail to prepare one large mesh, and only warn. */
import type { Tile } from '../../../core/geometry/grid.ts';
import { chunkLayer, stageLayer } from '../../../formats/mesh/usd.ts';
import { BOULDER_FILES } from '../boulders.ts';
import { gridText, textureOf, verticesOf } from '../chunks.ts';
import { chunkedSheet } from './mesh-sheet.ts';
import { type Target, typed } from './target.ts';

const STAGE = 'terrain.usda';
const CHUNKS = 'chunks';

export const usd: Target = (area, request) => {
  const { sheet, chunks } = chunkedSheet(area, request, 257);
  const hasHoles = request.voidHeightM === null;
  const names = new Map(chunks.map(({ name, tile }) => [`${tile.column} ${tile.row}`, name]));
  const gridOf = ({ width, height }: Tile) => `grid_${width}x${height}.usda`;
  return {
    sheets: [sheet],
    wants: { masks: true, colour: true },
    boulders: 'usd',
    writingNs: 500,
    encode(reader, tile) {
      const name = names.get(`${tile.column} ${tile.row}`);
      const heightsM = reader.heights(tile, Number.NaN);
      const hasOwnGrid = hasHoles && heightsM.includes(Number.NaN);
      const grid = hasOwnGrid ? `${name}_grid.usda` : gridOf(tile);
      const { positions, normals } = verticesOf(reader, tile, hasHoles);
      return {
        ...(hasOwnGrid && { [grid]: gridText(tile, heightsM) }),
        [`${name}.usda`]: chunkLayer(positions, normals, grid, `${name}.png`),
        [`${name}.png`]: textureOf(reader, tile),
      };
    },
    async write(writer) {
      const tiles = chunks.map(({ tile }) => tile);
      for (const [grid, tile] of new Map(tiles.map((tile) => [gridOf(tile), tile])))
        writer.write(`${CHUNKS}/${grid}`, gridText(tile));
      for await (const files of writer.encoded<Record<string, Uint8Array | string>>(tiles, 0.85))
        for (const [name, data] of Object.entries(files)) writer.write(`${CHUNKS}/${name}`, data);
      await writer.images(writer.masks, 0.15);
      await writer.boulders({ format: 'usd' });
      const boulders = writer.boulderCount > 0 ? [{ name: 'Boulders', path: BOULDER_FILES.usd }] : [];
      writer.write(
        STAGE,
        stageLayer([...chunks.map(({ name }) => ({ name, path: `${CHUNKS}/${name}.usda` })), ...boulders]),
      );
      const groundZ = typed(writer.heightAt([0, 0]));
      return {
        stepM: null,
        settings: { stage: STAGE, chunks: chunks.length, ground_z_at_origin: groundZ },
        steps: [
          `Open ${STAGE}, or add it to a stage as a reference. It is in metres: x is east, y is north and z is up.`,
          'The ground and any boulders are static colliders. Your own stage supplies the physics scene and lights.',
          `The ground at the origin is at z = ${groundZ}, so spawn a robot above that.`,
        ],
      };
    },
  };
};
