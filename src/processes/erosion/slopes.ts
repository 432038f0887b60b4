import type { Tile } from '../../core/geometry/grid.ts';
import type { KernelMemory } from '../../core/kernels/memory.ts';
import { clamp } from '../../core/math/curves.ts';
import { unitNoise } from '../cylinder-noise.ts';
import { HELD, LEAST_FALL, WALL_M } from '../drainage/directions.ts';
import { FlowBox, outsideM } from '../drainage/flow-box.ts';
import { MinHeap } from '../drainage/heap.ts';
import { EAST, SOUTH } from '../drainage/neighbours.ts';
import { columnOn, columnsEast, type LandGrid } from '../land.ts';
import { readNearest, readNoise, readSmooth } from '../sampling.ts';
import { COURSE_RATE, type Geology, hillsideM, LAKE, lawInCells, SEA, type Setting } from './law.ts';

/** The height of land that no slope has reached yet. */
export const UNREACHED_M = 2 ** 64;
const LAKE_RATE = 1e-5;
/** A dry bend's slope would fall to about this share once the river ran in it. */
const COURSE_EASE = 0.2;

/** The size of the largest patches of harder and softer rock. */
const PATCH_M = 400;

/** Rock is uneven, or every steep hillside would be the same plane. The hardest patches stand as crags. */
function readHardness({ grid, box, memory }: FlowBox, seed: number, out: Float32Array): void {
  const patchM = Math.max(PATCH_M, 8 * grid.cellM);
  const octaves = Math.min(4, Math.floor(Math.log2(patchM / grid.cellM)) - 1);
  const noise = unitNoise(seed, 'crags', patchM, octaves, 0.8);
  readNoise(noise, grid, box, clamp(Math.floor(patchM / 2 ** octaves / grid.cellM), 3, 16), out);
  memory.kernels.hardenRock(out, out.length);
}

/** A box of land under the erosion law. It starts with the sea at 0 and all land unreached. */
export class Slopes extends FlowBox {
  readonly ratesMPerYr = this.floats();
  readonly limits = this.floats();
  /** What each cell gives to the rivers, in cells of mean runoff. */
  readonly runoff = this.floats();
  /** Each cell's slope, as metres over one cell's length. */
  readonly risesM = this.floats();
  readonly kinds: Uint8Array;
  private readonly hardness = this.floats();
  /** The cells that a painted river passes through. */
  readonly courseCells = new Set<number>();

  constructor(
    grid: LandGrid,
    cells: Tile,
    readonly setting: Setting,
    memory: KernelMemory,
    isRing = false,
  ) {
    super(grid, cells, setting.seed, memory, isRing);
    const { box, heightsM, stride } = this;
    const kinds = readNearest(setting.classes, grid, box, memory.array(Uint8Array, heightsM.length));
    const table = memory.array(Uint8Array, 256).fill(SEA);
    table.set(setting.kinds);
    memory.kernels.startGround({ kinds, table, heights: heightsM, cells: kinds.length, unreached: UNREACHED_M });
    for (let y = 0; y < box.height; y++) {
      if (box.row + y < 0 || box.row + y >= grid.height) heightsM.fill(outsideM(grid), y * stride, (y + 1) * stride);
    }
    for (let x = 0; x < stride; x++) {
      if (columnOn(grid, box.column + x) < 0) for (let at = x; at < kinds.length; at += stride) heightsM[at] = WALL_M;
    }
    this.kinds = kinds;
    readHardness(this, setting.seed, this.hardness);
    this.freeLand();
    this.findCourses();
    this.setGeology(setting.geology);
  }

  private findCourses(): void {
    const { grid, box, setting } = this;
    const { courses } = setting;
    const middle = box.column + box.width / 2;
    for (let i = 0; i < courses.length; i += 2) {
      const row = Math.floor(courses[i + 1] * grid.height);
      if (row <= box.row || row >= box.row + box.height - 1) continue;
      const column = Math.floor(middle + columnsEast(grid, middle, courses[i] * grid.width));
      if (column > box.column && column < box.column + box.width - 1) this.courseCells.add(this.at(column, row));
    }
  }

  setGeology({ width, height, ratesMPerYr, limits, runoff }: Geology): void {
    const { grid, box, kinds, widths, hardness } = this;
    readSmooth({ width, height, values: ratesMPerYr }, grid, box, this.ratesMPerYr);
    readSmooth({ width, height, values: limits }, grid, box, this.limits);
    readSmooth({ width, height, values: runoff }, grid, box, this.runoff);
    const { multiplyCells } = this.memory.kernels;
    multiplyCells(this.runoff, widths, widths.length);
    multiplyCells(this.limits, hardness, widths.length);
    multiplyCells(this.ratesMPerYr, hardness, widths.length);
    for (let at = kinds.indexOf(LAKE); at >= 0; at = kinds.indexOf(LAKE, at + 1)) this.ratesMPerYr[at] *= LAKE_RATE;
    for (const at of this.courseCells) this.ratesMPerYr[at] *= COURSE_RATE;
  }

  /** Sets each cell's rise from what drains through it. */
  findRises(): void {
    const { risesM: rises, links, drained, ratesMPerYr: rates, limits } = this;
    const law = lawInCells(this.setting.law, this.grid);
    this.memory.kernels.steadyRises({ rises, links, drained, rates, limits, cells: rises.length, ...law });
  }

  /** Sets each cell's rise to that of the foot of a hillside, which is the steepest that it can have. */
  findHillsideRises(): void {
    const { law } = this.setting;
    const areaM2 = Math.max(hillsideM(law) ** 2, law.criticalAreaM2);
    this.drained.fill(Math.max(1, areaM2 / this.grid.cellM ** 2));
    this.findRises();
  }

  /** Gives unreached land a height, by its rises. Heights that it has already can only fall. */
  spread(): void {
    const { heightsM: heights, risesM: rises, links, widths, stride, box } = this;
    for (let pass = 0; pass < (this.isRing ? 2 : 1); pass++) {
      this.copyAcrossSeam(heights);
      this.memory.kernels.spreadHeights({ heights, rises, links, widths, stride, rows: box.height });
    }
  }

  route(jitter: number): void {
    this.findReceivers(jitter);
    this.gather(this.runoff);
  }

  /** Rebuilds the heights from the outlets up: along the links alone or, with `isTrueGradient`, on true slopes. */
  climb(isTrueGradient = false): void {
    const { heightsM: heights, risesM: rises, links, receivers, widths, order, stride, freeCount: count } = this;
    const arrays = { heights, rises, links, receivers, widths, order, count, stride };
    if (isTrueGradient) this.memory.kernels.climbSlopes(arrays);
    else this.memory.kernels.climbLinks(arrays);
  }

  /**
   * Lowers each painted course to what it would be if it drained along itself. A stream that cuts across one of its
   * bends is then captured at once, where sweeps would take it back a cell at a time.
   */
  openCourses(): void {
    const { heightsM, risesM, links, stride, courseCells } = this;
    const front = new MinHeap();
    for (const at of courseCells) front.push(at, heightsM[at]);
    while (front.size > 0) {
      const at = front.pop();
      for (let link = 1; link <= 8; link++) {
        const next = at + EAST[link] + SOUTH[link] * stride;
        const heightM = Math.fround((heightsM[at] + COURSE_EASE * risesM[next]) * (1 + LEAST_FALL));
        if (!courseCells.has(next) || links[next] === HELD || heightM >= heightsM[next] || heightM <= heightsM[at])
          continue;
        heightsM[next] = heightM;
        front.push(next, heightM);
      }
    }
  }

  /** Blurs the land, or other values above 0, by up to a cell. */
  smooth(share: number, heights = this.heightsM): void {
    const { stride, memory } = this;
    memory.scoped(() => {
      const out = this.floats();
      memory.kernels.smoothHeights({ heights, out, share, stride, cells: heights.length });
      heights.set(out.subarray(stride, -stride), stride);
    });
  }

  hold(at: number, heightM: number): void {
    this.heightsM[at] = heightM;
    this.links[at] = HELD;
  }
}
