import { mix, uniform } from '../math/hash.ts';
import type { Axes, Points } from '../math/points.ts';
import { power } from '../math/power.ts';
import type { KernelMemory } from './memory.ts';

// In the order of the kernel's own enumerations.
export const BASES = ['perlin', 'simplex', 'value', 'worley_f1', 'worley_f2', 'worley_f2_minus_f1', 'voronoi'] as const;
export const SUMS = ['fbm', 'ridged', 'billow', 'hybrid_multifractal'] as const;

export type Basis = (typeof BASES)[number];
export type FractalSum = (typeof SUMS)[number];

export interface Octave {
  wavelengthM: number;
  /** The most that this octave adds or takes away. */
  amplitude: number;
}

export interface FractalOptions {
  /** A hash, as `stream` gives. An octave's pattern depends on this and on its place in the list. */
  seed: number;
  dimensions: 2 | 3;
  octaves: Octave[];
  basis?: Basis;
  sum?: FractalSum;
  ridgeOffset?: number;
  /**
   * Turns each octave's lattice on a plane, which evens out slopes over direction but forgoes the fast path for
   * grids. Lattices in space are always turned.
   */
  turned?: boolean;
  /** Added to the sum. */
  level?: number;
}

/** A fractal as both back ends take it: bias + scale · Σ weight · term. */
export interface FractalPlan {
  readonly dimensions: 2 | 3;
  readonly basis: Basis;
  readonly sum: FractalSum;
  readonly ridgeOffset: number;
  readonly scale: number;
  readonly bias: number;
  /** Each of an octave's lattice coordinates is a row · (x, y, z, 1). */
  readonly octaves: readonly { rows: number[][]; seed: number; weight: number }[];
}

/** Finer octaves would overflow a lattice index, and mean nothing. */
const SHORTEST_WAVELENGTH_M = 1e-12;
/** With this start, none of the first ten octaves lies within 10° of a grid's axes, where its lattice would show. */
const FIRST_TURN = 0.21;
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));

/** Octaves that shrink by constant ratios, and whose amplitudes add up to the one given. */
export function geometricOctaves(
  wavelengthM: number,
  amplitude: number,
  count: number,
  gain = 0.5,
  lacunarity = 2,
): Octave[] {
  // Counted from the heaviest octave, so that no power overflows.
  const weights = Array.from({ length: count }, (_, index) => power(gain, gain > 1 ? index - count + 1 : index));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight, index) => ({
    wavelengthM: wavelengthM / power(lacunarity, index),
    amplitude: (amplitude * weight) / total,
  }));
}

/** A sum of noise octaves, which stays within plus and minus the sum of their amplitudes. */
export class Fractal {
  /** Whether `addOnGrid` serves this fractal. */
  readonly hasGridPath: boolean;
  readonly plan: FractalPlan;
  /** What the kernel reads: its `Header`, then an `Octave` for each. */
  private readonly record: Float64Array;

  constructor({
    seed,
    dimensions,
    octaves,
    basis = 'perlin',
    sum = 'fbm',
    ridgeOffset = 1,
    turned = false,
    level = 0,
  }: FractalOptions) {
    this.hasGridPath = dimensions === 2 && basis === 'perlin' && !turned;
    const total = octaves.reduce((all, { amplitude }) => all + amplitude, 0);
    const [low, high] = rangeOfTerm(sum, ridgeOffset);
    const scale = (2 * total) / (high - low);
    const bias = level - total - scale * low;
    const planned = octaves.map(({ wavelengthM, amplitude }, index) => {
      const hash = mix(seed, index);
      const turn =
        dimensions === 3 ? turnInSpace(hash) : turnOnPlane(this.hasGridPath ? 0 : FIRST_TURN + index * GOLDEN_ANGLE);
      const axes = basis === 'simplex' ? skewed(turn, dimensions) : turn;
      const frequency = 1 / Math.max(wavelengthM, SHORTEST_WAVELENGTH_M);
      // Gradient noise is zero at lattice points, so no two octaves may share them.
      const rows = axes.map((axis, row) => [...axis.map((part) => part * frequency), uniform(mix(hash, row))]);
      return { rows, seed: hash, weight: total === 0 ? 0 : amplitude / total };
    });
    this.plan = { dimensions, basis, sum, ridgeOffset, scale, bias, octaves: planned };
    const header = [BASES.indexOf(basis), SUMS.indexOf(sum), ridgeOffset, scale, bias, octaves.length];
    const records = planned.flatMap((octave) => [...octave.rows.flat(), octave.seed, octave.weight]);
    this.record = Float64Array.from([...header, ...records]);
  }

  /** Adds the noise at each point to `out`. */
  addAtPoints(scratch: KernelMemory, { x, y, z }: Points, out: Float64Array): void {
    const { top } = scratch;
    const record = scratch.resident(this.record);
    const sums = out.length === 1 ? scratch.toRead(out) : scratch.addressOf(out);
    const zs = z ? scratch.toRead(z) : 0;
    scratch.kernels.addFractalAtPoints({
      fractal: record,
      xs: scratch.toRead(x),
      ys: scratch.toRead(y),
      zs,
      count: out.length,
      out: sums,
    });
    if (out.length === 1) out[0] = scratch.float64[sums >>> 3];
    else scratch.copyBack(sums, out);
    scratch.top = top;
  }

  /** Adds the noise over a grid to `out`, row by row. Several times faster than at points, with the same result. */
  addOnGrid(scratch: KernelMemory, { xs, ys }: Axes, out: Float64Array): void {
    const { top } = scratch;
    const record = scratch.resident(this.record);
    const sums = scratch.addressOf(out);
    const work = scratch.reserve(scratch.kernels.perlinGridBytes(xs.length, ys.length));
    scratch.kernels.addPerlinOnGrid({
      fractal: record,
      xs: scratch.addressOf(xs),
      width: xs.length,
      ys: scratch.addressOf(ys),
      height: ys.length,
      work,
      out: sums,
    });
    scratch.copyBack(sums, out);
    scratch.top = top;
  }
}

/** The least and the most that one octave's term can be. */
function rangeOfTerm(sum: FractalSum, ridgeOffset: number): [number, number] {
  if (sum === 'fbm') return [-1, 1];
  if (sum === 'billow') return [0, 1];
  if (sum === 'ridged') return [0, Math.max(ridgeOffset, 1 - ridgeOffset) ** 2];
  return [Math.min(0, ridgeOffset - 1), ridgeOffset + 1];
}

type Matrix = number[][];

const turnOnPlane = (angle: number): Matrix => [
  [Math.cos(angle), Math.sin(angle), 0],
  [-Math.sin(angle), Math.cos(angle), 0],
  [0, 0, 0],
];

/** A uniformly random rotation, from a random unit quaternion (Shoemake 1992). */
function turnInSpace(hash: number): Matrix {
  const [share, first, second] = [3, 4, 5].map((draw) => uniform(mix(hash, draw)));
  const onCircle = (radius: number, turns: number) => [Math.sin, Math.cos].map((f) => radius * f(2 * Math.PI * turns));
  const [w, x] = onCircle(Math.sqrt(1 - share), first);
  const [y, z] = onCircle(Math.sqrt(share), second);
  return [
    [1 - 2 * (y * y + z * z), 2 * (x * y - w * z), 2 * (x * z + w * y)],
    [2 * (x * y + w * z), 1 - 2 * (x * x + z * z), 2 * (y * z - w * x)],
    [2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y)],
  ];
}

/** Follows a turn with the shear that makes simplices of a square lattice's cells. */
function skewed(turn: Matrix, dimensions: number): Matrix {
  const skew = (Math.sqrt(dimensions + 1) - 1) / dimensions;
  return turn.map((axis) =>
    axis.map((part, column) => part + skew * (turn[0][column] + turn[1][column] + turn[2][column])),
  );
}
