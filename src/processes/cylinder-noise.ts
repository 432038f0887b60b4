import { threadScratch } from '../core/kernels/memory.ts';
import { Fractal, geometricOctaves } from '../core/kernels/noise.ts';
import { stream } from '../core/math/hash.ts';

/** The standard deviation of one octave of the kernel's Perlin noise in space, at amplitude 1. */
const OCTAVE_DEVIATION = 0.26;

/** Places on the cylinder, gathered so that several noises can be read at all of them at once. */
export class CylinderPoints {
  private readonly scratch = threadScratch();
  count = 0;
  protected readonly axes: Float64Array[];

  /** `period` is the distance round the cylinder, in the unit of the places and of the noises' wavelengths. */
  constructor(
    protected readonly period: number,
    capacity: number,
    /** The places then lie on a sphere, with y the distance from its north pole. */
    protected readonly isSphere = false,
  ) {
    this.axes = [0, 1, 2].map(() => new Float64Array(capacity));
  }

  add(x: number, y: number): void {
    const radius = this.period / (2 * Math.PI);
    const ring = this.isSphere ? radius * Math.sin(y / radius) : radius;
    this.axes[0][this.count] = ring * Math.cos(x / radius);
    this.axes[1][this.count] = ring * Math.sin(x / radius);
    this.axes[2][this.count++] = this.isSphere ? radius * Math.cos(y / radius) : y;
  }

  read(noise: Fractal): Float64Array {
    const out = new Float64Array(this.count);
    const [x, y, z] = this.axes.map((axis) => axis.subarray(0, this.count));
    if (this.count > 0) noise.addAtPoints(this.scratch, { x, y, z }, out);
    return out;
  }
}

function placeOnRing(turns: Float64Array, columns: Int32Array, count: number, ring: number, axis: Float64Array): void {
  for (let i = 0; i < count; i++) axis[i] = ring * turns[columns[i]];
}

/** The same for places that are taken a row at a time, from fixed columns. */
export class CylinderColumns extends CylinderPoints {
  /** Those of the row's places, for the caller to fill. */
  readonly columns: Int32Array;
  private readonly turns: Float64Array[];

  constructor(period: number, xs: Float64Array, isSphere = false) {
    super(period, xs.length, isSphere);
    this.columns = new Int32Array(xs.length);
    this.turns = [Math.cos, Math.sin].map((turn) => xs.map((x) => turn(x / (period / (2 * Math.PI)))));
  }

  /** Takes the first so many of `columns` along a row, in place of the last row's. */
  place(count: number, y: number): void {
    const radius = this.period / (2 * Math.PI);
    const ring = this.isSphere ? radius * Math.sin(y / radius) : radius;
    placeOnRing(this.turns[0], this.columns, count, ring, this.axes[0]);
    placeOnRing(this.turns[1], this.columns, count, ring, this.axes[1]);
    this.axes[2].fill(this.isSphere ? radius * Math.cos(y / radius) : y, 0, count);
    this.count = count;
  }
}

/** Fractal noise with a standard deviation near 1, whatever its octaves and gain. */
export function unitNoise(seed: number, name: string, wavelength: number, count: number, gain = 0.5): Fractal {
  const octaves = geometricOctaves(wavelength, 1, count, gain);
  const deviation = OCTAVE_DEVIATION * Math.hypot(...octaves.map(({ amplitude }) => amplitude));
  return new Fractal({
    seed: stream(seed, name),
    dimensions: 3,
    octaves: geometricOctaves(wavelength, 1 / deviation, count, gain),
  });
}

/** Bends a unit noise into (−1, 1), leaving its usual values nearly in proportion. */
export const bounded = (noise: number): number => noise / Math.sqrt(4 + noise * noise);
