import type { Address, Kernels } from '../../core/kernels/binary.generated.ts';
import type { KernelMemory } from '../../core/kernels/memory.ts';
import { FRAME, type Frame } from '../../terrain/bodies/body.ts';
import type { Footprint } from '../../terrain/features/footprint.ts';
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

/** Adds terms to `out` at distances in metres. Both arrays are in kernel memory. */
export class Sum implements Terms {
  constructor(
    private readonly scratch: KernelMemory,
    private readonly distances: number,
    private readonly count: number,
    private readonly out: Address,
  ) {}

  pieces({ pieces, pieceCount, floorM: floor, radiusM: radius }: Pieces, weight: number): void {
    const { scratch, distances, count, out } = this;
    const { top } = scratch;
    const address = scratch.reserve(pieces.byteLength);
    for (let i = 0; i < PIECE * pieceCount; i++) scratch.float64[(address >> 3) + i] = pieces[i];
    scratch.kernels.addPieces({ pieces: address, pieceCount, floor, weight, radius, distances, count, out });
    scratch.top = top;
  }

  tables(younger: Float32Array, older: Float32Array, share: number, weight: number, reach: number): void {
    const { scratch, distances, count, out } = this;
    const first = scratch.resident(younger);
    const second = scratch.resident(older);
    scratch.kernels.addTables({
      first,
      second,
      share,
      intervals: INTERVALS,
      weight,
      reach,
      distances,
      count,
      out,
    });
  }
}

/** Keeps terms, to add them any number of times. */
export class KeptTerms implements Terms {
  private profile: { pieces: Pieces; weight: number } | undefined;
  /** For each blend, its two tables, and its kernel's arguments. Their addresses hold until other tables take their place. */
  private readonly nodes: Float32Array[] = [];
  private readonly calls: Parameters<Kernels['addTables']>[0][] = [];
  private residency = -1;

  pieces({ pieces, pieceCount, floorM, radiusM }: Pieces, weight: number): void {
    this.profile = { pieces: { pieces: pieces.slice(0, PIECE * pieceCount), pieceCount, floorM, radiusM }, weight };
  }

  tables(younger: Float32Array, older: Float32Array, share: number, weight: number, reach: number): void {
    this.nodes.push(younger, older);
    this.calls.push({
      first: 0,
      second: 0,
      share,
      intervals: INTERVALS,
      weight,
      reach,
      distances: 0,
      count: 0,
      out: 0,
    });
  }

  /** As `Sum` would. */
  add(scratch: KernelMemory, distances: number, count: number, out: number): void {
    const { profile, nodes, calls } = this;
    if (profile) new Sum(scratch, distances, count, out).pieces(profile.pieces, profile.weight);
    const hasMoved = this.residency !== scratch.residency;
    this.residency = scratch.residency;
    for (let index = 0; index < calls.length; index++) {
      const call = calls[index];
      if (hasMoved) call.first = scratch.resident(nodes[2 * index]);
      if (hasMoved) call.second = scratch.resident(nodes[2 * index + 1]);
      call.distances = distances;
      call.count = count;
      call.out = out;
      scratch.kernels.addTables(call);
    }
  }
}

/** Up to this reach, float32 holds a profile to about 0.01 mm. */
export const MOST_GRID_REACH_M = 200;

/** Adds a small crater's terms to the heights of a grid on a plane, with no gathering for those from tables. */
export class SumOnGrid implements Terms {
  constructor(
    private readonly footprint: Footprint,
    private readonly frame: Frame,
    private readonly box: ReturnType<Footprint['boxAround']>,
    private readonly heights: Float64Array,
  ) {}

  pieces(profile: Pieces, weight: number): void {
    const { footprint } = this;
    const count = footprint.gather(this.frame, profile.pieces[PIECE * (profile.pieceCount - 1)] * profile.radiusM);
    footprint.clearValues(count);
    new Sum(footprint.scratch, footprint.distances * 8, count, footprint.values * 8).pieces(profile, weight);
    footprint.addValuesTo(this.heights, count);
  }

  tables(younger: Float32Array, older: Float32Array, share: number, weight: number, reach: number): void {
    const { scratch } = this.footprint;
    const { top, kernels } = scratch;
    const { xs, ys, columns, rows, width, first } = this.box;
    kernels.addTablesOnGrid({
      first: scratch.resident(younger),
      second: scratch.resident(older),
      share,
      intervals: INTERVALS,
      weight,
      reach,
      x: this.frame.values[FRAME.origin],
      y: this.frame.values[FRAME.origin + 1],
      xs,
      ys,
      columns,
      rows,
      width,
      work: scratch.reserve(kernels.tablesOnGridBytes(INTERVALS, columns)),
      heights: this.heights.byteOffset + 8 * first,
    });
    scratch.top = top;
  }
}
