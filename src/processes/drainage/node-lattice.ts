import type { Window } from '../../core/geometry/grid.ts';
import { lerp } from '../../core/math/curves.ts';
import type { Body, Lattice as Cells } from '../../terrain/bodies/body.ts';

/** The cells of one face that hold nodes, which are numbered row by row from `first`. */
interface Patch {
  readonly face: number;
  readonly i: number;
  readonly j: number;
  readonly width: number;
  readonly height: number;
  readonly first: number;
}

const PROBES = 48;
/** A step this far past a face's edge, in cells, lands in the cell that shares the edge. */
const PAST_EDGE = 1e-4;

/** A node for each of a body's cells over a window: a grid on a plane, and part or all of a cube-sphere on a body. */
export class NodeLattice {
  readonly cells: Cells;
  readonly patches: Patch[] = [];
  readonly nodeCount: number = 0;
  private readonly byFace: (Patch | undefined)[] = [];
  private readonly placed = new Float64Array(5);

  constructor(
    readonly body: Body,
    readonly window: Window,
    readonly cellM: number,
  ) {
    this.cells = body.lattice(cellM);
    for (const [face, [minU, minV, maxU, maxV]] of this.spans()) {
      const [i, j] = [Math.floor(minU), Math.floor(minV)];
      const [width, height] = [Math.ceil(maxU) - i, Math.ceil(maxV) - j];
      this.byFace[face] = { face, i, j, width, height, first: this.nodeCount };
      this.patches.push(this.byFace[face]);
      this.nodeCount += width * height;
    }
  }

  /** The window's extent on each face that it meets, in cells. On a cube it curves, so is probed and padded. */
  private spans(): Map<number, number[]> {
    const { body, cells, placed, window } = this;
    const { minX, minY, maxX, maxY } = window;
    const pad = body.whole ? (2 * Math.max(maxX - minX, maxY - minY) * body.metresPerUnit) / PROBES / this.cellM : 0;
    const held = (u: number) => (body.whole ? Math.min(Math.max(u, 0), cells.cellsAcross) : u);
    const spans = new Map<number, number[]>();
    for (let row = 0; row <= PROBES; row++) {
      for (let column = 0; column <= PROBES; column++) {
        body.place(lerp(minX, maxX, column / PROBES), lerp(minY, maxY, row / PROBES), placed, 0);
        cells.locate(placed[2], placed[3], placed[4], placed);
        const [face, u, v] = placed;
        const [minU, minV, maxU, maxV] = spans.get(face) ?? [u, v, u, v];
        const span = [
          Math.min(minU, u - pad),
          Math.min(minV, v - pad),
          Math.max(maxU, u + pad),
          Math.max(maxV, v + pad),
        ];
        spans.set(face, span.map(held));
      }
    }
    return spans;
  }

  /** The node in a cell, or -1. */
  nodeAt(face: number, i: number, j: number): number {
    const patch = this.byFace[face];
    if (!patch || i < patch.i || j < patch.j || i >= patch.i + patch.width || j >= patch.j + patch.height) return -1;
    return patch.first + (j - patch.j) * patch.width + (i - patch.i);
  }

  /**
   * Writes the eight nodes around one, in turn, with the diagonal ones at odd places. There is -1 beyond the window,
   * and the node itself for the neighbour that a cube's corner lacks.
   */
  ring(node: number, out: Int32Array): void {
    let index = this.patches.length - 1;
    while (this.patches[index].first > node) index--;
    const patch = this.patches[index];
    const { width } = patch;
    const row = ((node - patch.first) / width) | 0;
    const column = node - patch.first - row * width;
    const isInner = column > 0 && row > 0 && column < width - 1 && row < patch.height - 1;
    for (let turn = 0; turn < 8; turn++) {
      out[turn] = isInner
        ? node + STEP_I[turn] + STEP_J[turn] * width
        : this.nodeBeyond(node, patch.face, patch.i + column + STEP_I[turn], patch.j + row + STEP_J[turn]);
    }
  }

  private nodeBeyond(from: number, face: number, i: number, j: number): number {
    const { cells, placed } = this;
    const across = cells.cellsAcross;
    const isOff = (index: number) => across < Infinity && (index < 0 || index >= across);
    if (!isOff(i) && !isOff(j)) return this.nodeAt(face, i, j);
    if (isOff(i) && isOff(j)) return from;
    const within = (index: number) => Math.min(Math.max(index + 0.5, -PAST_EDGE), across + PAST_EDGE);
    cells.place(face, within(i), within(j), placed, 0);
    cells.locate(placed[2], placed[3], placed[4], placed);
    return this.nodeAt(placed[0], Math.floor(placed[1]), Math.floor(placed[2]));
  }
}

const STEP_I = Int8Array.of(1, 1, 0, -1, -1, -1, 0, 1);
const STEP_J = Int8Array.of(0, 1, 1, 1, 0, -1, -1, -1);
