import type { Body, Lattice } from '../bodies/body.ts';
import { scratch } from '../kernels/memory.ts';
import { lerp } from '../math/curves.ts';
import type { Axes, Points } from '../math/points.ts';
import { CellCache } from './cell-cache.ts';
import { Samples } from './samples.ts';

/** Cells along a block's side: a compromise between the cost of one lone read and the overhead of a batch. */
const BLOCK = 32;
const NODES = BLOCK + 1;
const CAPACITY_BYTES = 32 * 2 ** 20;

/**
 * Any function of position, computed at the nodes of a lattice as they are needed and bilinear between them.
 * The lattice is fixed to the world, so a value does not depend on who asked first.
 */
export class CachedField {
  private readonly lattice: Lattice;
  private readonly blocks: CellCache<Float64Array>;
  private readonly located = new Float64Array(5);

  /** @internal `compute` gives the values at a batch of nodes, and may leave them in kernel memory. */
  constructor(
    private readonly body: Body,
    private readonly pitchM: number,
    compute: (nodes: Samples) => Float64Array,
  ) {
    this.lattice = body.lattice(pitchM);
    this.blocks = new CellCache(
      CAPACITY_BYTES,
      (block) => block.byteLength,
      (face, i, j) => scratch.scoped(() => compute(this.nodesOf(face, i * BLOCK, j * BLOCK)).slice()),
    );
  }

  /** The value at surface coordinates. */
  valueAt(x: number, y: number): number {
    const { located } = this;
    this.body.place(x, y, located, 0);
    return this.valueToward(located[2], located[3], located[4]);
  }

  /** Writes the value at each sample. */
  read(samples: Samples, out: Float64Array): void {
    const { x, y, z } = samples.positions;
    for (let i = 0; i < samples.count; i++) out[i] = this.valueToward(x[i], y[i], z ? z[i] : 0);
  }

  /** The value at a position in metres, on the datum or anywhere above or below it. */
  valueToward(x: number, y: number, z: number): number {
    const { lattice, located } = this;
    lattice.locate(x, y, z, located);
    const u = located[1];
    const v = located[2];
    const i = Math.min(Math.floor(u), lattice.cellsAcross - 1);
    const j = Math.min(Math.floor(v), lattice.cellsAcross - 1);
    const blockI = Math.floor(i / BLOCK);
    const blockJ = Math.floor(j / BLOCK);
    const block = this.blocks.get(located[0], blockI, blockJ);
    const at = (j - blockJ * BLOCK) * NODES + (i - blockI * BLOCK);
    return lerp(lerp(block[at], block[at + 1], u - i), lerp(block[at + NODES], block[at + NODES + 1], u - i), v - j);
  }

  private nodesOf(face: number, firstI: number, firstJ: number): Samples {
    const places: Axes | Points = this.lattice.axes?.(firstI, firstJ, BLOCK) ?? this.listNodes(face, firstI, firstJ);
    return new Samples(this.body, places, this.pitchM);
  }

  private listNodes(face: number, firstI: number, firstJ: number): Points {
    const { lattice } = this;
    const placed = new Float64Array(5);
    const [x, y] = [new Float64Array(NODES * NODES), new Float64Array(NODES * NODES)];
    for (let node = 0; node < x.length; node++) {
      const i = Math.min(firstI + (node % NODES), lattice.cellsAcross);
      const j = Math.min(firstJ + Math.floor(node / NODES), lattice.cellsAcross);
      lattice.place(face, i, j, placed, 0);
      x[node] = placed[0];
      y[node] = placed[1];
    }
    return { x, y };
  }
}
