/**
 * A bake's small streams run along its rows, columns and diagonals. Detail reads the bake from a little way off, which
 * bends them. The move is smooth and one to one, so whatever drained still does.
 */
import { lerp, smoothstep } from '../../core/math/curves.ts';
import { bounded, unitNoise } from '../../processes/cylinder-noise.ts';
import type { Patch } from './patch.ts';
import { forEachRiverStep } from './rivers.ts';

/** All in cells of the bake. Listed rivers stay on their lines, and hold the ground beside them. */
const WAVELENGTH_CELLS = 9;
const MOST_MOVE_CELLS = 1.5;
const HELD_CELLS = 6;

export class Meander {
  /** For each cell of the patch, how far east and how far south its ground is read from. */
  readonly moves: Float64Array[];
  private readonly width: number;

  /** `landward` is 0 in the open sea, which is not moved. */
  constructor(patch: Patch, landward: Float64Array) {
    const { seed, grid } = patch.bake;
    const freedoms = riverFreedoms(patch);
    this.width = patch.tile.width;
    this.moves = ['east', 'south'].map((axis) => {
      const move = patch.noise(unitNoise(seed, `meander ${axis}`, WAVELENGTH_CELLS * grid.cellM, 2, 0.4));
      for (let cell = 0; cell < move.length; cell++) {
        move[cell] = MOST_MOVE_CELLS * bounded(move[cell]) * freedoms[cell] * landward[cell];
      }
      return move;
    });
  }

  /** Values for the cells of the patch, carried along with the ground. */
  carried(values: Float32Array): Float32Array {
    const out = values.slice();
    const [easts, souths] = this.moves;
    const edge = 3 * this.width;
    for (let cell = edge; cell < out.length - edge; cell++)
      out[cell] = this.near(values, cell, easts[cell], souths[cell]);
    return out;
  }

  /** Where a place of the bake, given from a cell's centre, comes to lie. */
  placeOf(cell: number, east: number, south: number): { east: number; south: number } {
    const place = { east, south };
    for (let step = 0; step < 4; step++) {
      const eastMove = this.near(this.moves[0], cell, place.east, place.south);
      place.south = south - this.near(this.moves[1], cell, place.east, place.south);
      place.east = east - eastMove;
    }
    return place;
  }

  private near(values: Float32Array | Float64Array, cell: number, east: number, south: number): number {
    const x = Math.floor(east);
    const y = Math.floor(south);
    const above = cell + y * this.width + x;
    const below = above + this.width;
    return lerp(
      lerp(values[above], values[above + 1], east - x),
      lerp(values[below], values[below + 1], east - x),
      south - y,
    );
  }
}

const STAMP_SIDE = 2 * HELD_CELLS + 1;
const STAMP = Float32Array.from({ length: STAMP_SIDE ** 2 }, (_, i) =>
  smoothstep(Math.hypot((i % STAMP_SIDE) - HELD_CELLS, Math.floor(i / STAMP_SIDE) - HELD_CELLS) / HELD_CELLS),
);

/** From 0 on a listed river to 1 well away from all. */
function riverFreedoms({ bake, tile }: Patch): Float32Array {
  const freedoms = new Float32Array(tile.width * tile.height).fill(1);
  forEachRiverStep(bake, tile, (x, y) => {
    if (Math.min(x, y, tile.width - 1 - x, tile.height - 1 - y) < HELD_CELLS) return;
    for (let row = 0, i = 0; row < STAMP_SIDE; row++) {
      const start = (y + row - HELD_CELLS) * tile.width + x - HELD_CELLS;
      for (let at = start; at < start + STAMP_SIDE; at++, i++) if (STAMP[i] < freedoms[at]) freedoms[at] = STAMP[i];
    }
  });
  return freedoms;
}
