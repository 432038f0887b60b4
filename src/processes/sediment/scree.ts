/** Scree: what falls from a cliff comes to rest at its foot, in cones at the angle of loose rock. */
import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { FIRST_DIAGONAL, HELD } from '../drainage/directions.ts';
import { FlowBox } from '../drainage/flow-box.ts';
import { EAST, SOUTH } from '../drainage/neighbours.ts';
import { EditList, type Edits, makeEdits } from '../edits.ts';
import { defineProcess, type Fields } from '../process.ts';

/** Gradients of 45° and 32°. */
const CLIFF = 1;
export const SCREE = 0.62;
/** An apron's height over its cliff's. */
export const APRON = 0.25;
/** On ground as steep as itself a cone would never end, so it also thins at this gradient. */
const THINNING = 0.25;
/** In cells' lengths. */
const THICKEST = 3;
const MARGIN_CELLS = 16;

function hasCliff({ grid, heightsM }: Fields<'heightsM'>, tile: Tile): boolean {
  const leastM = 0.7 * CLIFF * grid.cellM;
  for (let row = Math.max(1, tile.row); row < tile.row + tile.height; row++) {
    for (let cell = row * grid.width + tile.column, end = cell + tile.width; cell < end; cell++) {
      const heightM = heightsM[cell];
      if (Math.abs(heightM - heightsM[cell - 1]) > leastM || Math.abs(heightM - heightsM[cell - grid.width]) > leastM)
        return true;
    }
  }
  return false;
}

export function screeTile(land: Fields<'heightsM'>, tile: Tile): Edits {
  const { grid } = land;
  const list = new EditList();
  if (!hasCliff(land, tile)) return list.edits;
  const scratch = threadScratch();
  scratch.scoped(() => {
    const box = new FlowBox(grid, grownBy(tile, MARGIN_CELLS), 0, scratch).load(land.heightsM);
    const { heightsM, links, receivers, order, stride } = box;
    box.findReceivers(0);
    box.gather();
    const [cliffsM, topsM] = [box.floats().fill(0), box.floats().fill(0)];
    const stepM = (link: number) => grid.cellM * (link < FIRST_DIAGONAL ? 1 : Math.SQRT2);
    const front: number[] = [];
    for (let i = 0; i < box.freeCount; i++) {
      const at = order[i];
      const dropM = heightsM[at] - heightsM[receivers[at]];
      if (dropM > CLIFF * stepM(links[at])) {
        cliffsM[receivers[at]] = Math.max(cliffsM[receivers[at]], cliffsM[at] + dropM);
      } else if (cliffsM[at] > 3 * grid.cellM) {
        topsM[at] = heightsM[at] + Math.min(APRON * cliffsM[at], THICKEST * grid.cellM);
        front.push(at);
      }
    }
    for (const at of front) {
      for (let link = 1; link <= 8; link++) {
        const next = at + EAST[link] + SOUTH[link] * stride;
        const thinnedM = heightsM[next] + topsM[at] - heightsM[at] - THINNING * stepM(link);
        const topM = Math.min(topsM[at] - SCREE * stepM(link), thinnedM);
        if (links[next] === HELD || topM <= heightsM[next] || Math.fround(topM) <= topsM[next]) continue;
        topsM[next] = topM;
        front.push(next);
      }
    }
    for (let row = tile.row; row < tile.row + tile.height; row++) {
      for (let x = 0, at = box.at(tile.column, row); x < tile.width; x++, at++) {
        if (topsM[at] > Math.max(heightsM[at], 0)) list.add(row * grid.width + tile.column + x, topsM[at]);
      }
    }
  });
  return list.edits;
}

export const scree = defineProcess(
  { reads: ['heightsM'], writes: ['heightsM', 'sedimentCm'] },
  async (land, _: null, { tiles, crew }) => makeEdits(land, await crew.each(screeTile, land, tiles)),
);
