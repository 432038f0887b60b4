import type { Address } from '../../core/kernels/binary.generated.ts';
import type { KernelMemory } from '../../core/kernels/memory.ts';
import { INTERVALS } from './diffusion.ts';

/** As `Piece` in the kernel: end, origin, scale, five coefficients, and that of x⁻³. */
export const PIECE = 9;

/** A profile as polynomials in the distance from the centre, in radii, and the floor that it is held above. */
export interface Pieces {
  readonly pieces: Float64Array;
  readonly pieceCount: number;
  readonly floorM: number;
  readonly radiusM: number;
}

/** Takes the terms that sum to a crater's profile: one in pieces at most, and two from tables. Each back end has its own. */
export interface Terms {
  pieces(profile: Pieces, weight: number): void;
  /** A blend of two tables of nodes, each from the centre to the reach. */
  tables(younger: Float32Array, older: Float32Array, share: number, heightM: number, reachM: number): void;
}

/** Adds terms to `out` at distances in metres. With `runs`, the indices of samples gathered in runs, `out` is the batch's. */
export class Sum implements Terms {
  constructor(
    private readonly scratch: KernelMemory,
    private readonly distances: number,
    private readonly count: number,
    private readonly out: Address,
    private readonly runs = 0,
  ) {}

  pieces({ pieces, pieceCount, floorM: floor, radiusM: radius }: Pieces, weight: number): void {
    const { scratch, distances, count, runs, out } = this;
    const { top } = scratch;
    const address = scratch.reserve(pieces.byteLength);
    for (let i = 0; i < PIECE * pieceCount; i++) scratch.float64[(address >> 3) + i] = pieces[i];
    scratch.kernels.addPieces({ pieces: address, pieceCount, floor, weight, radius, distances, count, runs, out });
    scratch.top = top;
  }

  tables(younger: Float32Array, older: Float32Array, share: number, weight: number, reach: number): void {
    const { scratch, distances, count, runs, out } = this;
    const [first, second] = [scratch.resident(younger), scratch.resident(older)];
    scratch.kernels.addTables({
      first,
      second,
      share,
      intervals: INTERVALS,
      weight,
      reach,
      distances,
      count,
      runs,
      out,
    });
  }
}
