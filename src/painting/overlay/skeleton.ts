/** Thins painted strokes to lines one pixel wide. */
import type { Piece } from './pieces.ts';

/** Anticlockwise from the east, so that the even ones share a side. */
const EAST = [1, 1, 0, -1, -1, -1, 0, 1];
const SOUTH = [0, -1, -1, -1, 0, 1, 1, 1];
/** Opposite sides in turn, which keeps the line in the middle. */
const PEELED_SIDES = [2, 6, 0, 4];

/** For each set of neighbours: whether a pixel can go without ending or parting a line (Yokoi et al. 1975). */
const IS_SPARE = Uint8Array.from({ length: 256 }, (_, around) => {
  const gap = (turn: number) => 1 - ((around >> (turn & 7)) & 1);
  const strands = [0, 2, 4, 6].reduce((sum, turn) => sum + gap(turn) * (1 - gap(turn + 1) * gap(turn + 2)), 0);
  return Number(strands === 1 && (around & (around - 1)) !== 0);
});

/** Holds the strokes of a sheet, one piece at a time. */
export class Skeleton {
  /** 0 off the stroke. On it, the round of peeling that laid the pixel bare: about half the stroke's width there. */
  private readonly depths: Uint8Array;
  private pixels: number[] = [];

  constructor(
    readonly width: number,
    private readonly height: number,
  ) {
    this.depths = new Uint8Array(width * height);
  }

  /** Beyond a pole it is an index outside the sheet. */
  private beside(pixel: number, turn: number): number {
    const { width } = this;
    const x = (pixel % width) + EAST[turn];
    return pixel + SOUTH[turn] * width + EAST[turn] + (x < 0 ? width : x === width ? -width : 0);
  }

  private has(pixel: number): boolean {
    return pixel >= 0 && pixel < this.width * this.height && this.depths[pixel] > 0;
  }

  private around(pixel: number): number {
    let bits = 0;
    for (let turn = 0; turn < 8; turn++) if (this.has(this.beside(pixel, turn))) bits |= 1 << turn;
    return bits;
  }

  /** Peels a piece a side at a time (Rosenfeld 1975), and returns the pixels that are left. */
  thin({ runs }: Piece): number[] {
    const { depths, width } = this;
    const BURIED = 255;
    for (const pixel of this.pixels) depths[pixel] = 0;
    for (const [from, to, y] of runs) depths.fill(BURIED, y * width + from, y * width + to);
    let bare: number[] = [];
    const expose = (pixel: number, round: number) => {
      depths[pixel] = Math.min(round, BURIED - 1);
      bare.push(pixel);
    };
    const eachPixel = (visit: (pixel: number) => unknown) => {
      for (const [from, to, y] of runs) for (let x = from; x < to; x++) visit(y * width + x);
    };
    eachPixel((pixel) => this.around(pixel) !== 255 && expose(pixel, 1));
    for (let round = 2, peeled = 1; peeled > 0; round++) {
      peeled = 0;
      for (const side of PEELED_SIDES) {
        const spare = bare.filter(
          (pixel) => depths[pixel] > 0 && !this.has(this.beside(pixel, side)) && IS_SPARE[this.around(pixel)],
        );
        for (const pixel of spare) {
          depths[pixel] = 0;
          for (let turn = 0; turn < 8; turn += 2) {
            const next = this.beside(pixel, turn);
            if (this.has(next) && depths[next] === BURIED) expose(next, round);
          }
        }
        peeled += spare.length;
      }
      bare = bare.filter((pixel) => depths[pixel] > 0);
    }
    this.pixels = [];
    eachPixel((pixel) => {
      if (depths[pixel] === BURIED) depths[pixel] = 1;
      if (depths[pixel] > 0) this.pixels.push(pixel);
    });
    return this.pixels;
  }

  halfWidthAt(pixel: number): number {
    return this.depths[pixel];
  }

  /** A corner counts only where no side leads to it, or every bend would be a small loop. */
  linksOf(pixel: number): number[] {
    const around = this.around(pixel);
    const isOn = (turn: number) => (around >> (turn & 7)) & 1;
    return EAST.flatMap((_, turn) =>
      isOn(turn) && (turn % 2 === 0 || !(isOn(turn - 1) || isOn(turn + 1))) ? this.beside(pixel, turn) : [],
    );
  }
}
