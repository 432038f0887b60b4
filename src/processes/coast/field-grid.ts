import { blur } from '../../core/math/blur.ts';
import { clamp, lerp, wrap } from '../../core/math/curves.ts';
import { mix, uniform } from '../../core/math/hash.ts';
import { type Cylinder, worldScale } from './cylinder.ts';

const SPACING_M = 64;
/** Between these counts there is at most a node to sixteen cells, which keeps a draft quick. */
const NODE_LIMITS = [250_000, 2_000_000] as const;

/** The four weights of a cubic B-spline, which has no creases for a hillshade to show. */
const splineWeights = (t: number) => [
  (1 - t) ** 3 / 6,
  (3 * t ** 3 - 6 * t * t + 4) / 6,
  (-3 * t ** 3 + 3 * t * t + 3 * t + 1) / 6,
  t ** 3 / 6,
];

function resample(line: Float32Array, starts: Int32Array, weights: Float32Array, out: Float32Array): Float32Array {
  for (let x = 0, w = 0; x < out.length; x++, w += 4) {
    const i = starts[x];
    out[x] =
      weights[w] * line[i] + weights[w + 1] * line[i + 1] + weights[w + 2] * line[i + 2] + weights[w + 3] * line[i + 3];
  }
  return out;
}

/** A coarse grid over the cylinder, for all that varies slowly. Positions passed to it are in the world's cells. */
export class FieldGrid {
  readonly width: number;
  readonly height: number;
  readonly wrapsX = true;
  readonly spacingM: number;
  readonly nodeCount: number;
  private readonly world: Cylinder;
  /** Nodes a world cell. A whole number of nodes goes round the world, so no field has a seam. */
  private readonly density: number;

  constructor(world: Cylinder) {
    const { width, height, cellM } = world;
    const mostNodes = clamp((width * height) / 16, ...NODE_LIMITS);
    const cellsANode = Math.max(1, (SPACING_M * worldScale(world)) / cellM, Math.sqrt((width * height) / mostNodes));
    this.world = world;
    this.width = Math.ceil(width / cellsANode);
    this.density = this.width / width;
    this.height = Math.ceil(height * this.density);
    this.spacingM = cellM / this.density;
    this.nodeCount = this.width * this.height;
  }

  /** The node whose square holds a position within the world. */
  nodeAt(x: number, y: number): number {
    return Math.floor(y * this.density) * this.width + Math.floor(x * this.density);
  }

  nodeOfCell(cell: number): number {
    const y = Math.floor(cell / this.world.width);
    return this.nodeAt(cell - y * this.world.width + 0.5, y + 0.5);
  }

  /** The world's column or row under the middle of a column or row of nodes, out of `count`. */
  cellUnder(index: number, count: number): number {
    return Math.min(Math.floor((index + 0.5) / this.density), count - 1);
  }

  field(valueAt: (node: number) => number): Float32Array {
    const values = new Float32Array(this.nodeCount);
    for (let node = 0; node < values.length; node++) values[node] = valueAt(node);
    return values;
  }

  /** Bilinear, at a position in nodes. */
  interpolate(values: Float32Array, u: number, v: number): number {
    const { width, height } = this;
    const column = Math.floor(u);
    const left = column >= 0 && column < width ? column : wrap(column, width);
    const right = left + 1 === width ? 0 : left + 1;
    const held = clamp(v, 0, height - 1);
    const row = Math.floor(held);
    const top = row * width;
    const bottom = Math.min(row + 1, height - 1) * width;
    const upper = lerp(values[top + left], values[top + right], u - column);
    return lerp(upper, lerp(values[bottom + left], values[bottom + right], u - column), held - row);
  }

  at(values: Float32Array, column: number, row: number): number {
    return this.interpolate(values, (column + 0.5) * this.density - 0.5, (row + 0.5) * this.density - 0.5);
  }

  atCell(values: Float32Array, cell: number): number {
    const row = Math.floor(cell / this.world.width);
    return this.at(values, cell - row * this.world.width, row);
  }

  /** Gives a field along any row of the world's cells, as a cubic spline. The array is reused. */
  rowsOf(values: Float32Array): (y: number) => Float32Array {
    const { width, height, density } = this;
    const out = new Float32Array(this.world.width);
    const along = Array.from(out, (_, x) => (x + 0.5) * density - 0.5);
    const starts = Int32Array.from(along, (u) => Math.floor(u) + 1);
    const weights = Float32Array.from(along.flatMap((u) => splineWeights(u - Math.floor(u))));
    const line = new Float32Array(width + 5);
    const columns = Int32Array.from(line, (_, i) => wrap(i - 2, width));
    return (y) => {
      const v = (y + 0.5) * density - 0.5;
      const [w0, w1, w2, w3] = splineWeights(v - Math.floor(v));
      const [r0, r1, r2, r3] = [-1, 0, 1, 2].map((tap) => clamp(Math.floor(v) + tap, 0, height - 1) * width);
      for (let i = 0; i < line.length; i++) {
        const x = columns[i];
        line[i] = w0 * values[r0 + x] + w1 * values[r1 + x] + w2 * values[r2 + x] + w3 * values[r3 + x];
      }
      return resample(line, starts, weights, out);
    };
  }

  /** Close to a Gaussian of this standard deviation, and at least a node's. In place. */
  blur(values: Float32Array, sigmaM: number): Float32Array {
    return blur(values, this, this.radiusOf(sigmaM), 'mirror');
  }

  private radiusOf(sigmaM: number): number {
    return Math.max(1, Math.round(sigmaM / this.spacingM));
  }

  /** A smooth random field with no favoured direction, of standard deviation about 1: blurred white noise. */
  noise(key: number, sigmaM: number): Float32Array {
    const { width } = this;
    const radius = this.radiusOf(sigmaM);
    // Uniform draws have a variance of 1/12, and the blur divides it by 4πσ².
    const gain = Math.sqrt(48 * Math.PI * radius * (radius + 1));
    const white = (node: number) => gain * (uniform(mix(mix(key, Math.floor(node / width)), node % width)) - 0.5);
    return this.blur(this.field(white), sigmaM);
  }
}
