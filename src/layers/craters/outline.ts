import type { KernelMemory } from '../../core/kernels/memory.ts';
import { clamp } from '../../core/math/curves.ts';

export interface Ellipse {
  /** Length over width. */
  readonly ratio: number;
  /** The long axis, as a unit vector. */
  readonly east: number;
  readonly north: number;
}

/** A rim's waves, δ(θ) = Re Σ cₖ e^ikθ, in radii. */
export interface Waves {
  /** The real and imaginary part of each cₖ, from k = 1. */
  readonly harmonics: number[];
  /** The most that the harmonics can add up to. */
  readonly most: number;
  /** δ is held within this. */
  readonly limit: number;
  /** Further harmonics, in the same form, that only a close view shows. */
  readonly fine?: () => number[];
}

/** How a crater departs from a circle: its rim lies at R · ellipse(θ) · (1 + δ(θ)). */
export interface Outline {
  readonly ellipse: Ellipse | undefined;
  readonly waves: Waves | undefined;
  /** Shifts of the wall in radii, at even steps around it, from one before the first to two after the last. */
  readonly marks: number[] | undefined;
}

export const widestOf = ({ ellipse, waves }: Outline): number =>
  Math.sqrt(ellipse?.ratio ?? 1) * (1 + (waves?.most ?? 0));

/** The rim's distance in radii, without the fine harmonics. */
export function rimRadii({ ellipse, waves }: Outline, azimuth: number): number {
  const [cosine, sine] = [Math.cos(azimuth), Math.sin(azimuth)];
  let [real, imaginary] = [0, 0];
  for (let term = (waves?.harmonics.length ?? 0) - 2; waves && term >= 0; term -= 2) {
    const a = real + waves.harmonics[term];
    const b = imaginary + waves.harmonics[term + 1];
    real = a * cosine - b * sine;
    imaginary = a * sine + b * cosine;
  }
  const rough = waves ? 1 + clamp(real, -waves.limit, waves.limit) : 1;
  if (!ellipse) return rough;
  const across = (sine * ellipse.east - cosine * ellipse.north) ** 2;
  return rough / Math.sqrt((1 - across) / ellipse.ratio + across * ellipse.ratio);
}

/** Copies numbers to kernel memory as float32, within the caller's scope, and returns their address. */
export function float32At(scratch: KernelMemory, numbers: ArrayLike<number>): number {
  const address = scratch.reserve(4 * numbers.length);
  const { float32 } = scratch;
  for (let i = 0, at = address >> 2; i < numbers.length; i++) float32[at + i] = numbers[i];
  return address;
}

/** The steps in a table around the rim: two for each of up to 511 waves. */
export const AROUND = 1024;
let directions: Float32Array[] | undefined;

/** A sum of harmonics at `AROUND` even steps, from one before the first to two after the last. */
export function tabulateAround(scratch: KernelMemory, harmonics: number[]): Float32Array {
  const count = AROUND + 3;
  directions ??= [Math.cos, Math.sin].map((part) =>
    new Float32Array(count).map((_, step) => part((2 * Math.PI * (step - 1)) / AROUND)),
  );
  const [cosines, sines] = directions;
  return scratch.scoped(() => {
    const sums = scratch.array(Float32Array, count);
    scratch.kernels.sumHarmonics({
      harmonics: float32At(scratch, harmonics),
      harmonicCount: harmonics.length / 2,
      cosines: float32At(scratch, cosines),
      sines: float32At(scratch, sines),
      count,
      out: sums,
    });
    return sums.slice();
  });
}
