/**
 * The sites where things may stand: one in each square of a grid, moved at random within it. The squares nest as a
 * quadtree in the cells of a coarse lattice. To thin them for a coarse spacing, each larger square keeps the site of
 * one of its quarters, so the sites of a level are among those of every finer one.
 */
import { mix, mixWide, uniform } from '../../core/math/hash.ts';
import type { Body, Disc, Lattice } from '../../terrain/bodies/body.ts';

/** A cell of the lattice is at most this many halvings wider than a site's square. */
const ROOT_DEPTH = 12;
/** A block is this many halvings wider than the squares of its level. */
const BLOCK_DEPTH = 6;
/** A site keeps to this share of its square's side, so two are never closer than the rest of it. */
const JITTER = 0.76;

/** Some squares of one level, `side` by `side` from (i, j), counted across a face of the lattice. */
export interface Block {
  readonly face: number;
  readonly level: number;
  readonly i: number;
  readonly j: number;
  readonly side: number;
}

export class Sites {
  /** Past this level a cell of the lattice would hold less than one site. */
  readonly depth: number;
  /** The side of the largest square of level 0, which on a plane is the spacing. */
  readonly squareM: number;
  private readonly lattice: Lattice;
  private readonly placed = new Float64Array(10);

  /** `seed` is a hash. */
  constructor(
    private readonly body: Body,
    private readonly spacingM: number,
    private readonly seed: number,
  ) {
    this.lattice = body.lattice(spacingM * 2 ** ROOT_DEPTH);
    const cellM = Math.sqrt(this.lattice.largestCellM2);
    this.depth = Math.max(0, Math.ceil(Math.log2(cellM / spacingM) - 1e-6));
    this.squareM = cellM / 2 ** this.depth;
  }

  blockAt(face: number, level: number, column: number, row: number): Block {
    const side = 2 ** Math.min(BLOCK_DEPTH, this.depth - level);
    return { face, level, i: column * side, j: row * side, side };
  }

  /** Visits each block of a level that may reach a disc. `mayHold` can pass over any part of the ground. */
  cover(
    disc: Disc,
    level: number,
    visit: (face: number, column: number, row: number) => void,
    mayHold: (x: number, y: number, halfSideM: number) => boolean,
  ): void {
    const { placed, lattice, body } = this;
    const halvings = Math.max(0, this.depth - level - BLOCK_DEPTH);
    const descend = (face: number, i: number, j: number, depth: number) => {
      const cells = 2 ** -depth;
      lattice.place(face, (i + 0.5) * cells, (j + 0.5) * cells, placed, 0);
      const sideM = this.squareM * 2 ** (this.depth - depth);
      // The cells of a whole body's lattice are skewed, and their corners reach further.
      const radius = sideM * (body.whole ? body.stretch : Math.SQRT1_2);
      if (Math.hypot(placed[2] - disc.x, placed[3] - disc.y, placed[4] - disc.z) > disc.radius + radius) return;
      if (!mayHold(placed[0], placed[1], sideM / 2)) return;
      if (depth === halvings) visit(face, i, j);
      else
        for (let quarter = 0; quarter < 4; quarter++)
          descend(face, 2 * i + (quarter & 1), 2 * j + (quarter >> 1), depth + 1);
    };
    lattice.cover(disc, (face, i, j) => descend(face, i, j, 0));
  }

  /** Writes the place at (u, v) squares from a block's corner, as `Body.place` does. */
  place({ face, level, i, j }: Block, u: number, v: number, out: Float64Array, at: number): void {
    const cells = 2 ** (level - this.depth);
    this.lattice.place(face, (i + u) * cells, (j + v) * cells, out, at);
  }

  /** Visits each site of a block, at (u, v) squares from its corner, with a hash and a twin that are its own. */
  forEach({ face, level, i, j, side }: Block, visit: (u: number, v: number, hash: number, twin: number) => void): void {
    const start = mix(this.seed, face);
    const hashOf = (from: number, column: number, row: number) => mixWide(mixWide(from, column), row);
    const perSquare = 2 ** -level;
    for (let down = 0; down < side; down++) {
      for (let across = 0; across < side; across++) {
        let column = i + across;
        let row = j + down;
        for (let finer = level; finer > 0; finer--) {
          const quarter = hashOf(start + finer, column, row);
          column = 2 * column + (quarter & 1);
          row = 2 * row + ((quarter >> 1) & 1);
        }
        const hash = hashOf(start, column, row);
        const u = (column + 0.5 + JITTER * (uniform(mix(hash, 0)) - 0.5)) * perSquare - i;
        const v = (row + 0.5 + JITTER * (uniform(mix(hash, 1)) - 0.5)) * perSquare - j;
        visit(u, v, hash, mix(mix(~start, column | 0), row | 0));
      }
    }
  }

  /** Where squares are smaller than the spacing asks, as on a whole body, only this share of the sites is used. */
  shareAt(placed: Float64Array, at: number): number {
    return (this.squareM / this.spacingM) ** 2 * this.lattice.areaShare(placed, at);
  }
}
