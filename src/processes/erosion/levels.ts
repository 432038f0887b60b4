// The same land at halved resolutions. Coarse cells are anchored to the world, so no box needs aligning.
import { KernelMemory } from '../../core/kernels/memory.ts';
import { clamp, lerp, smoothstep, wrap } from '../../core/math/curves.ts';
import { mix, stream, uniform } from '../../core/math/hash.ts';
import { FlowGrid, type Frame } from '../drainage/flow-grid.ts';
import { PIT, SEA } from '../drainage/links.ts';
import { draftSample, type ErosionProblem, MAX_COARSENING } from './problem.ts';

/** The last two levels are bent less, having the fewest sweeps to heal in, and so are long bare hillsides. */
function warpAt({ coarsening, cellM }: Frame, criticalAreaM2: number) {
  const [wavelengthCells, mostCells] = coarsening >= 4 ? [7, 2.4] : [10, 2.2];
  return { wavelengthCells, coarseCells: mostCells / (1 + criticalAreaM2 / cellM ** 2 / 40) };
}

/** The column of the halved frame that holds a column. An odd world's last coarse column holds only one. */
function parentColumn({ originColumn, worldColumns }: Frame, x: number): number {
  const turns = Math.floor((originColumn + x) / worldColumns);
  return turns * Math.ceil(worldColumns / 2) + (wrap(originColumn + x, worldColumns) >> 1) - (originColumn >> 1);
}

const parentRow = ({ originRow }: Frame, y: number) => ((originRow + y) >> 1) - (originRow >> 1);

function halved(frame: Frame): Frame {
  const worldColumns = Math.ceil(frame.worldColumns / 2);
  return {
    width: frame.wrapsX ? worldColumns : parentColumn(frame, frame.width - 1) + 1,
    height: parentRow(frame, frame.height - 1) + 1,
    cellM: 2 * frame.cellM,
    wrapsX: frame.wrapsX,
    originColumn: frame.originColumn >> 1,
    originRow: frame.originRow >> 1,
    worldColumns,
    coarsening: 2 * frame.coarsening,
  };
}

export function finestLevel(problem: ErosionProblem): FlowGrid {
  const { width, height, cellM, wrapsX, originRow, coarsening, land, upliftMPerYr, erodibility } = problem;
  const worldColumns = wrapsX ? width : problem.worldColumns;
  const originColumn = wrap(problem.originColumn, worldColumns);
  const frame = { width, height, cellM, wrapsX, originColumn, originRow, worldColumns, coarsening };
  const grid = new FlowGrid(frame, problem.seed, new KernelMemory(FlowGrid.bytesFor(frame)));
  const rim = wrapsX ? 0 : 1;
  for (let y = 1; y < height - 1; y++) {
    for (let x = rim; x < width - rim; x++) {
      const at = y * width + x;
      if (land[at] === 0) continue;
      grid.links[grid.cellAt(x, y)] = PIT;
      grid.ratesMPerYr[grid.cellAt(x, y)] = Math.max(upliftMPerYr[at], 0) / erodibility[at];
    }
  }
  return grid;
}

/**
 * As far as the coarsest draft, a coarse cell copies the one child that a draft would have sampled. Beyond, it is land
 * only if all four children are, which keeps inlets open and puts base level, on average, at the shore.
 */
export function coarserLevel(fine: FlowGrid, seed: number): FlowGrid {
  const frame = halved(fine.frame);
  const coarse = new FlowGrid(frame, seed, new KernelMemory(FlowGrid.bytesFor(frame)));
  const { width, height, originRow, worldColumns, coarsening } = fine.frame;
  const isSampled = frame.coarsening <= MAX_COARSENING;
  const sampledChild = draftSample(0, frame.coarsening) === draftSample(0, coarsening) ? 0 : 1;
  const weights = Array.from({ length: width }, (_, x) => {
    const column = fine.worldColumn(x);
    if (column === worldColumns - 1 && column % 2 === 0) return 1;
    return isSampled ? Number((column & 1) === sampledChild) : 0.5;
  });
  const parents = weights.map((_, x) => parentColumn(fine.frame, x) % frame.width);
  const landShares = new Float32Array(coarse.links.length);
  for (let y = 0; y < height; y++) {
    if (isSampled && ((originRow + y) & 1) !== sampledChild) continue;
    const parentStart = coarse.cellAt(0, parentRow(fine.frame, y));
    for (let x = 0, cell = fine.cellAt(0, y); x < width; x++, cell++) {
      if (fine.links[cell] === SEA) continue;
      const weight = isSampled ? weights[x] : weights[x] / 2;
      const parent = parentStart + parents[x];
      coarse.ratesMPerYr[parent] += weight * fine.ratesMPerYr[cell];
      landShares[parent] += weight;
      if (landShares[parent] === 1) coarse.links[parent] = PIT;
    }
  }
  return coarse;
}

/** Value noise in [-1, 1] along the rows of a grid, keyed to the world and periodic round it. */
function rowNoise(grid: FlowGrid, key: number, wavelengthCells: number): (y: number) => Float32Array {
  const { width, originRow, worldColumns } = grid.frame;
  const period = Math.max(1, Math.round(worldColumns / wavelengthCells));
  const along = Float64Array.from({ length: width }, (_, x) => (grid.worldColumn(x) * period) / worldColumns);
  const latticeRow = (row: number) => {
    const rowKey = mix(key, row);
    const values = new Float32Array(width);
    for (let x = 0; x < width; x++) {
      const knot = Math.floor(along[x]);
      const next = knot + 1 === period ? 0 : knot + 1;
      values[x] = 2 * lerp(uniform(mix(rowKey, knot)), uniform(mix(rowKey, next)), smoothstep(along[x] - knot)) - 1;
    }
    return values;
  };
  const out = new Float32Array(width);
  let row = Math.floor(originRow / wavelengthCells);
  let above = latticeRow(row);
  let below = latticeRow(row + 1);
  return (y) => {
    const down = (originRow + y) / wavelengthCells;
    while (row + 1 <= down) [above, below] = [below, latticeRow(++row + 1)];
    const share = smoothstep(down - row);
    for (let x = 0; x < width; x++) out[x] = lerp(above[x], below[x], share);
    return out;
  };
}

/** Heights from the level above, read through a smooth warp: unwarped, its rivers would stay as ruled lines. */
export function refine(coarse: FlowGrid, fine: FlowGrid, { seed, criticalAreaM2 }: ErosionProblem): void {
  const { width, height, originRow, coarsening, wrapsX } = fine.frame;
  const key = mix(stream(seed, 'warp'), coarsening);
  const { wavelengthCells, coarseCells } = warpAt(fine.frame, criticalAreaM2);
  const eastward = rowNoise(fine, mix(key, 0), wavelengthCells);
  const southward = rowNoise(fine, mix(key, 1), wavelengthCells);
  const columns = Float64Array.from(
    { length: width },
    (_, x) => parentColumn(fine.frame, x) + (fine.worldColumn(x) & 1) / 2 - 0.25,
  );
  const { heightsM, stride } = coarse;
  coarse.copyAcrossSeam(heightsM);
  for (let y = 0; y < height; y++) {
    const row = parentRow(fine.frame, y) + ((originRow + y) & 1) / 2 - 0.25;
    const east = eastward(y);
    const south = southward(y);
    for (let x = 0, cell = fine.cellAt(0, y); x < width; x++, cell++) {
      if (fine.links[cell] === SEA) continue;
      const warped = columns[x] + coarseCells * east[x];
      const u = wrapsX ? wrap(warped, coarse.frame.width) : clamp(warped, -1, coarse.frame.width - 1e-9);
      const v = clamp(row + coarseCells * south[x], -1, coarse.frame.height - 1e-9);
      const left = Math.floor(u);
      const top = Math.floor(v);
      const at = coarse.cellAt(left, top);
      const upper = lerp(heightsM[at], heightsM[at + 1], u - left);
      const lower = lerp(heightsM[at + stride], heightsM[at + stride + 1], u - left);
      fine.heightsM[cell] = lerp(upper, lower, v - top);
    }
  }
}

/** Faint noise on land that has no height yet. It decides nothing but which way the first streams run. */
export function roughen(grid: FlowGrid, seed: number): void {
  const { width, height, originRow, cellM } = grid.frame;
  const key = stream(seed, 'first relief');
  for (let y = 0; y < height; y++) {
    for (let x = 0, cell = grid.cellAt(0, y); x < width; x++, cell++) {
      if (grid.links[cell] === SEA || grid.heightsM[cell] > 0) continue;
      grid.heightsM[cell] = 1e-5 * cellM * uniform(mix(mix(key, originRow + y), grid.worldColumn(x)));
    }
  }
}
