/** A stage of static triangle colliders, in chunks: PhysX may fail to prepare one large mesh, and only warn. */
import type { Tile } from '../../../core/geometry/grid.ts';
import { stageLayer } from '../../../formats/mesh/usd.ts';
import { BOULDER_FILES } from '../boulders.ts';
import { gridText } from '../chunks.ts';
import { chunkedSheet } from './mesh-sheet.ts';
import { type Target, typed } from './target.ts';

const STAGE = 'terrain.usda';
const CHUNKS = 'chunks';

export const usd: Target = (area, request) => {
  const { sheet, chunks } = chunkedSheet(area, request, 257);
  return {
    sheets: [sheet],
    wants: { masks: true, colour: true },
    boulders: 'usd',
    writingNs: 500,
    async write(writer) {
      const { spools, heights } = writer.ground;
      const gridOf = ({ width, height }: Tile) => `grid_${width}x${height}.usda`;
      for (const [grid, tile] of new Map(chunks.map(({ tile }) => [gridOf(tile), tile])))
        writer.write(`${CHUNKS}/${grid}`, gridText(tile));
      const shared = {
        spool: spools[0],
        voidM: heights.voidM,
        hasHoles: request.voidHeightM === null,
        folder: writer.path(CHUNKS),
      };
      const inputs = chunks.map((chunk) => ({ ...shared, ...chunk, grid: gridOf(chunk.tile) }));
      for await (const _ of writer.each('exportUsdChunk', inputs, 0.85));
      await writer.images(writer.masks, 0.15);
      await writer.boulders({ format: 'usd' });
      const boulders = writer.boulderCount > 0 ? [{ name: 'Boulders', path: BOULDER_FILES.usd }] : [];
      writer.write(
        STAGE,
        stageLayer([...chunks.map(({ name }) => ({ name, path: `${CHUNKS}/${name}.usda` })), ...boulders]),
      );
      const groundZ = typed(writer.originHeightM);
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
