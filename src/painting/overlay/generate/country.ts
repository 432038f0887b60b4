/** What every kind of mark works with: the ground by pixel and by block, and the sheet as it fills. */
import { blur } from '../../../core/math/blur.ts';
import { wrap } from '../../../core/math/curves.ts';
import { sharedArray } from '../../../core/shared-array.ts';
import { CylinderPoints, unitNoise } from '../../../processes/cylinder-noise.ts';
import { Patches } from '../../picture/patches.ts';
import type { Plan } from '../../plan/planner.ts';
import { classFlags } from '../../settings/legend.ts';
import { type Generate, leastPxOf, type Mark, type OverlayLegend } from '../../settings/overlay-legend.ts';
import { type Blocks, blockAt } from '../../shape/blocks.ts';
import { emptyRelief, type Relief, slopeCode, slopeDegrees } from './relief.ts';

/** A mark to generate. */
export interface Wanted extends Mark {
  /** Its value on the sheet. */
  readonly index: number;
  readonly generate: Generate;
  readonly leastPx: number;
}

export const wantedOf = (legend: OverlayLegend): Wanted[] =>
  legend.marks.flatMap((mark, at) =>
    mark.generate ? { ...mark, generate: mark.generate, index: at + 1, leastPx: leastPxOf(mark, legend) } : [],
  );

/** Stands on the sheet for paint that is no mark. */
const STRAY = 255;

export class Country {
  readonly width: number;
  readonly height: number;
  readonly pixelM: number;
  readonly blocks: Blocks;
  readonly blockM: number;
  readonly relief: Relief;
  /** Painted and new marks together, and the new alone. */
  readonly marks: Uint8Array;
  readonly draft: Uint8Array;
  /** For each block: its pixels of land, their mean height and slope, and its widest river. */
  readonly landPx: Uint16Array;
  readonly blockHeightsM: Float32Array;
  readonly blockSlopesDeg: Float32Array;
  readonly blockRivers: Uint8Array;
  /** The column of blocks that each column of pixels lies in. */
  readonly blockColumns: Int32Array;
  private readonly land: Patches;

  /** With no relief, all land is level and at one height. */
  constructor(
    readonly plan: Plan,
    relief: Relief | null,
    readonly seed: number,
  ) {
    const { shape, marks, strays } = plan;
    const { width, height, blocks } = shape;
    [this.width, this.height, this.pixelM, this.blocks] = [width, height, shape.pixelM, blocks];
    this.blockM = shape.pixelM / blocks.perPxX;
    this.draft = sharedArray(Uint8Array, width * height);
    this.marks = new Uint8Array(width * height);
    if (marks) this.marks.set(marks);
    for (let pixel = 0; strays && pixel < strays.length; pixel++) if (strays[pixel]) this.marks[pixel] = STRAY;
    this.land = new Patches(shape.classes, shape.land, { width, height });
    this.blockColumns = Int32Array.from({ length: width }, (_, x) => blockAt(blocks, x + 0.5, 0));
    this.relief = relief ?? emptyRelief(shape);
    const { slopes, heightsM, rivers } = this.relief;
    if (!relief) this.eachRun((y, from, to) => slopes.fill(slopeCode(0), y * width + from, y * width + to));

    const count = blocks.width * blocks.height;
    const [landPx, blockRivers] = [new Uint16Array(count), new Uint8Array(count)];
    const [sumsM, codes] = [new Float32Array(count), new Float32Array(count)];
    const { blockColumns } = this;
    this.eachRun((y, from, to, blockRow) => {
      for (let x = from, pixel = y * width + from; x < to; x++, pixel++) {
        if (slopes[pixel] === 0) continue;
        const block = blockRow + blockColumns[x];
        landPx[block]++;
        codes[block] += slopes[pixel];
        if (!relief) continue;
        sumsM[block] += heightsM[pixel];
        if (rivers[pixel] > blockRivers[block]) blockRivers[block] = rivers[pixel];
      }
    });
    for (let block = 0; block < count; block++) {
      if (landPx[block] === 0) continue;
      sumsM[block] /= landPx[block];
      codes[block] = slopeDegrees(codes[block] / landPx[block]);
    }
    [this.landPx, this.blockRivers, this.blockHeightsM, this.blockSlopesDeg] = [landPx, blockRivers, sumsM, codes];
  }

  /** Visits each run of painted land, with the first block of its row. */
  eachRun(visit: (y: number, from: number, to: number, blockRow: number) => void): void {
    this.land.forEachRun((_, y, from, to) => visit(y, from, to, blockAt(this.blocks, 0, y + 0.5)));
  }

  blockOf(pixel: number): number {
    return blockAt(this.blocks, (pixel % this.width) + 0.5, Math.floor(pixel / this.width) + 0.5);
  }

  /** 1 for each class that a mark may lie on. */
  classesFor({ only_classes: only, not_classes: not }: Generate): Uint8Array {
    return classFlags(
      this.plan.legend.classes,
      ({ name }) => (only.length === 0 || only.includes(name)) && !not.includes(name),
    );
  }

  /** Whether a pixel is land of a class and slope that a mark may lie on. */
  suits(generate: Generate, usualSlopeDeg = 90): (pixel: number) => boolean {
    const [allowed, steepest] = [this.classesFor(generate), slopeCode(generate.max_slope_deg ?? usualSlopeDeg)];
    const [{ slopes }, { classes }] = [this.relief, this.plan.shape];
    return (pixel) => slopes[pixel] > 0 && slopes[pixel] <= steepest && allowed[classes[pixel]] === 1;
  }

  /** The only way onto the sheet, and it fills blanks alone. */
  put(pixel: number, index: number): void {
    if (this.marks[pixel] === 0) this.marks[pixel] = this.draft[pixel] = index;
  }

  /** A unit noise at each block that is on land or beside it. */
  noise(name: string, wavelengthM: number, octaves: number, gain: number): Float32Array {
    const { width, height, inlandPx, perPxX } = this.blocks;
    const noise = unitNoise(this.seed, name, wavelengthM / this.blockM, octaves, gain);
    const [values, points] = [new Float32Array(width * height), new CylinderPoints(width, width)];
    const wanted = new Int32Array(width);
    for (let y = 0; y < height; y++) {
      points.count = 0;
      for (let x = 0; x < width; x++) {
        if (inlandPx[y * width + x] * perPxX < -2) continue;
        wanted[points.count] = y * width + x;
        points.add(x, y);
      }
      const row = points.read(noise);
      for (let i = 0; i < row.length; i++) values[wanted[i]] = row[i];
    }
    return values;
  }

  /** A quantity of the blocks that hold land, averaged over about a distance. It is 0 at sea. */
  spread(valueAt: (block: number) => number, reachM: number): Float32Array {
    const { width, height } = this.blocks;
    const values = new Float32Array(width * height);
    for (let block = 0; block < values.length; block++) if (this.landPx[block] > 0) values[block] = valueAt(block);
    return blur(values, { width, height, wrapsX: true }, Math.min(height, Math.ceil(reachM / this.blockM)));
  }
}

/** Visits the cells of a cylinder whose centres lie within a radius of a place, with their squared distances. */
export function eachWithin(
  { width, height }: { width: number; height: number },
  x: number,
  y: number,
  radius: number,
  visit: (cell: number, squared: number) => void,
): void {
  for (let row = Math.max(0, Math.ceil(y - radius - 0.5)); row < height && row + 0.5 <= y + radius; row++) {
    const rise = (row + 0.5 - y) ** 2;
    const across = Math.min(width / 2, Math.sqrt(Math.max(0, radius * radius - rise)));
    for (let column = Math.ceil(x - across - 0.5); column + 0.5 <= x + across; column++) {
      visit(row * width + wrap(column, width), rise + (column + 0.5 - x) ** 2);
    }
  }
}
