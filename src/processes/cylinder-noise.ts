import type { Tile } from '../core/geometry/grid.ts';
import { threadScratch } from '../core/kernels/memory.ts';
import { Fractal, geometricOctaves } from '../core/kernels/noise.ts';
import { wrap } from '../core/math/curves.ts';
import { stream } from '../core/math/hash.ts';
import type { Points } from '../core/math/points.ts';

/** The standard deviation of one octave of the kernel's Perlin noise in space, at amplitude 1. */
const OCTAVE_DEVIATION = 0.26;

/** Places on the cylinder, gathered so that several noises can be read at all of them at once. */
export class CylinderPoints {
  private readonly scratch = threadScratch();
  count = 0;
  private readonly axes: Float64Array[];

  /** `period` is the distance round the cylinder, in the unit of the places and of the noises' wavelengths. */
  constructor(
    private readonly period: number,
    capacity: number,
    /** The places then lie on a sphere, with y the distance from its north pole. */
    private readonly isSphere = false,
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

/** The centres of a tile of a planet's cells, in metres. A column is the same place on every turn round the world. */
export class CylinderGrid {
  private readonly scratch = threadScratch();
  private readonly points: Points;

  constructor(
    private readonly grid: { width: number; cellM: number },
    private readonly tile: Tile,
  ) {
    this.points = this.locate();
  }

  /** In kernel memory, as the places are. */
  read(noise: Fractal): Float64Array {
    const out = this.scratch.array(Float64Array, this.points.x.length).fill(0);
    noise.addAtPoints(this.scratch, this.points, out);
    return out;
  }

  private locate(): Points {
    const { column, row, width, height } = this.tile;
    const { cellM } = this.grid;
    const radiusM = (this.grid.width * cellM) / (2 * Math.PI);
    const [x, y, z] = [0, 1, 2].map(() => this.scratch.array(Float64Array, width * height));
    for (let i = 0; i < width; i++) {
      const angle = ((wrap(column + i, this.grid.width) + 0.5) * cellM) / radiusM;
      x[i] = radiusM * Math.cos(angle);
      y[i] = radiusM * Math.sin(angle);
    }
    for (let j = 0; j < height; j++) {
      x.copyWithin(j * width, 0, width);
      y.copyWithin(j * width, 0, width);
      z.fill((row + j + 0.5) * cellM, j * width, (j + 1) * width);
    }
    return { x, y, z };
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
