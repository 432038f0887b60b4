import { Cache } from '../core/cache.ts';
import { type Grid, isRotated, type Tile, tileAt, tileCount, xAt, yAt } from '../core/geometry/grid.ts';
import { formatNumber, InputError, refuse } from '../core/input/errors.ts';
import type { KernelMemory } from '../core/kernels/memory.ts';
import type { Axes, Points } from '../core/math/points.ts';
import { zOrder } from '../core/math/z-order.ts';
import type { Base } from './base.ts';
import type { Body, Space } from './bodies/body.ts';
import type { Layer, LayerOrigin } from './built-layer.ts';
import { CachedField, type Interpolation } from './cached-field.ts';
import { Cover } from './cover.ts';
import type { FeatureSource } from './features/source.ts';
import type { Field, FieldName } from './fields.ts';
import { BATCH_SIDE, MAX_BATCH, Samples } from './samples.ts';
import type { Water } from './water.ts';

const BASE_COST_NS = 6;
/** For each cell of a raster that a sample spans. One that is far from the next costs at most a tile of the file. */
const CELL_COST_NS = 8;
const MOST_CELLS = 256 * 256;
const UNSTATED_COST_NS = 20;
/** More than the radius of any planet. */
const MAX_HEIGHT_M = 1e9;

/** A base and the layers over it: height as a pure function of position and sample spacing. */
export class Ground {
  private readonly caches = { linear: new Cache<number, CachedField>(), cubic: new Cache<number, CachedField>() };

  /** @internal This ground with its heights as layers give them. */
  readonly alongNormals: Ground;

  /** What watched layers did to each batch still in use. One for a whole stack. */
  private readonly changes: Map<Layer, WeakMap<Samples, Float32Array>>;

  constructor(
    readonly body: Body,
    /** @internal */
    readonly base: Base | undefined,
    /** @internal */
    readonly layers: readonly Layer[] = [],
    /** This ground less its last layer. */
    private readonly beneath?: Ground,
    alongNormals?: Ground,
  ) {
    this.changes = beneath?.changes ?? new Map();
    this.alongNormals = alongNormals ?? this;
  }

  /**
   * @internal The finished stack, as outputs give it. Layers measure heights square to the figure, but outputs along
   * the ray from the centre, which meets an irregular figure at a slant.
   */
  alongRays(): Ground {
    if (!this.body.figure?.slant || this.layers.length === 0) return this;
    return new Ground(this.body, this.base, this.layers, this.beneath, this);
  }

  /** @internal Turns what the layers added to the base into heights along rays, if this ground gives those. */
  slant(samples: Samples, ...surfaces: (Float64Array | undefined)[]): void {
    const { scratch } = samples;
    const slant = this.body.figure?.slant;
    if (!slant || this.alongNormals === this) return;
    const { x, y, z } = samples.positions as Space;
    scratch.scoped(() => {
      const base = scratch.array(Float64Array, samples.count).fill(0);
      this.base?.sample(samples, base);
      for (const heights of surfaces) {
        for (let i = 0; heights && i < heights.length; i++) {
          const addedM = heights[i] - base[i];
          if (addedM) heights[i] = base[i] + addedM * slant(x[i], y[i], z[i], addedM);
        }
      }
    });
  }

  /** @internal */
  get scratch(): KernelMemory {
    return this.body.scratch;
  }

  /** @internal */
  with(layer: Layer): Ground {
    return new Ground(this.body, this.base, [...this.layers, layer], this);
  }

  /** @internal */
  originOf(index: number): LayerOrigin {
    return this.layers[index].origin ?? { type: 'layer', path: ['layers', index] };
  }

  /** @internal The ground beneath the first layer that lays a material; all of it if none does. */
  get beneathMaterials(): Ground {
    return this.beneath && this.layers.some((layer) => layer.laysMaterial)
      ? this.beneath.beneathMaterials
      : this.alongNormals;
  }

  /** @internal */
  get features(): FeatureSource[] {
    return this.layers.flatMap((layer) => layer.features ?? []);
  }

  /** @internal Those that heights cost work for, which plants do not. */
  get reliefFeatures(): FeatureSource[] {
    return this.features.filter(({ kind }) => kind !== 'plants');
  }

  /** @internal The highest layer that places features of a class, and those that its mask keeps. */
  lastPlacing<Source extends FeatureSource>(kind: abstract new (...args: never[]) => Source) {
    const layer = this.layers.findLast(({ features }) => features?.[0] instanceof kind);
    return layer && { layer, field: layer.features?.[0] as Source };
  }

  /** @internal A field as the highest layer that knows it gives it, or else the base. */
  field(name: FieldName): Field | undefined {
    return (this.layers.findLast((layer) => layer.fields?.[name]) ?? this.base)?.fields?.[name];
  }

  /** @internal */
  get seaLevelM(): number | undefined {
    return this.layers.findLast(({ seaLevelM }) => seaLevelM !== undefined)?.seaLevelM;
  }

  /** @internal */
  get hasWater(): boolean {
    return this.layers.some((layer) => layer.applyWithWater);
  }

  /** @internal */
  costNs(spacingM: number): number {
    const layers = this.layers.map((layer) => layer.costNs?.(spacingM) ?? UNSTATED_COST_NS);
    const cells = this.base?.rasters ? Math.min(MOST_CELLS, (spacingM / this.base.rasters[0].ownCellM) ** 2) : 0;
    return layers.reduce((sum, cost) => sum + cost, this.base ? BASE_COST_NS + CELL_COST_NS * cells : 0);
  }

  /** @internal The heights of one batch, in kernel memory within the caller's scope. Layers lay materials on `cover`. */
  evaluate(samples: Samples, cover?: Cover, water?: Water): Float64Array {
    const { scratch } = samples;
    const heights = scratch.numbersAt(scratch.reserve(8 * samples.count), samples.count);
    const { top } = scratch;
    if (this.base) this.base.sample(samples, heights);
    else heights.fill(0);
    for (const layer of this.layers) {
      scratch.top = top;
      const changes = this.changes.size > 0 ? this.changes.get(layer) : undefined;
      const before = changes && scratch.array(Float64Array, samples.count);
      before?.set(heights);
      try {
        if (water && layer.applyWithWater) layer.applyWithWater(samples, heights, cover, water);
        else layer.apply(samples, heights, cover);
      } catch (error) {
        const isUnplaced = error instanceof InputError && !error.place.path && !error.place.file;
        if (isUnplaced) throw new InputError(error.reason, this.originOf(this.layers.indexOf(layer)));
        throw error;
      }
      if (before) changes.set(samples, difference(heights, before));
    }
    // Later layers may have raised the ground out of the water.
    for (let i = 0; water && i < heights.length; i++)
      if (!(water.levelsM[i] > heights[i])) water.levelsM[i] = Number.NaN;
    scratch.top = top;
    this.refuseWild(samples, heights);
    this.slant(samples, heights, water?.levelsM);
    return heights;
  }

  /** @internal Names whatever took a height, in kernel memory, out of range. The base's own voids may stay. */
  refuseWild(samples: Samples, heights: Float64Array): void {
    const { scratch } = samples;
    if (samples.count === 1 && Math.abs(heights[0]) <= MAX_HEIGHT_M) return;
    if (!scratch.kernels.isAnyWild(heights, samples.count, MAX_HEIGHT_M)) return;
    const isWild = scratch.scoped(() => {
      const base = scratch.array(Float64Array, samples.count).fill(0);
      this.base?.sample(samples, base);
      return heights.some((height, i) => !(Math.abs(height) <= MAX_HEIGHT_M || Number.isNaN(base[i])));
    });
    if (!isWild) return;
    const fault = `gives heights that are not within ${formatNumber(MAX_HEIGHT_M)} m of zero`;
    if (this.layers.length === 0)
      refuse('base', `${fault}; check its scale, and that the file declares its no-data value`);
    this.beneath?.evaluate(samples);
    throw new InputError(
      `${fault}; one of its numbers is far too large or too small`,
      this.originOf(this.layers.length - 1),
    );
  }

  /** @internal How much one of these layers raises each sample. Free for a batch that is passing through the stack. */
  watch(layer: Layer): (samples: Samples) => Float32Array {
    if (this.beneath && this.layers.at(-1) !== layer) return this.beneath.watch(layer);
    const changes = this.changes.get(layer) ?? new WeakMap<Samples, Float32Array>();
    this.changes.set(layer, changes);
    return (samples) => {
      if (!changes.has(samples)) samples.scratch.scoped(() => this.evaluate(samples));
      return changes.get(samples) as Float32Array;
    };
  }

  /** Heights at any number of points, given in surface coordinates. */
  heightsAt({ x, y }: Points, spacingM: number, out: Float64Array = new Float64Array(x.length)): Float64Array {
    // In order, each block of a raster and each cell of features is read once.
    const order = this.base || this.layers.length > 0 ? zOrder({ x, y }) : undefined;
    if (!order) return this.heightsInTurn({ x, y }, spacingM, out);
    const sorted = { x: x.map((_, i) => x[order[i]]), y: y.map((_, i) => y[order[i]]) };
    const heights = this.heightsInTurn(sorted, spacingM, new Float64Array(x.length));
    for (let i = 0; i < order.length; i++) out[order[i]] = heights[i];
    return out;
  }

  private heightsInTurn({ x, y }: Points, spacingM: number, out: Float64Array): Float64Array {
    for (let first = 0; first < x.length; first += MAX_BATCH) {
      const batch = { x: x.subarray(first, first + MAX_BATCH), y: y.subarray(first, first + MAX_BATCH) };
      this.body.scratch.scoped(() => out.set(this.evaluate(new Samples(this.body, batch, spacingM)), first));
    }
    return out;
  }

  /** @internal Heights over part of a grid, row by row. `cover` is for the whole tile. */
  heightsOn(
    grid: Grid,
    tile: Tile,
    spacingM: number,
    out: Float64Array = new Float64Array(tile.width * tile.height),
    cover?: Cover,
  ) {
    for (let index = 0; index < tileCount(tile, BATCH_SIDE); index++) {
      const part = tileAt(tile, BATCH_SIDE, index);
      const places = placesOf(grid, { ...part, column: tile.column + part.column, row: tile.row + part.row });
      this.body.scratch.scoped(() => {
        const partCover = cover && new Cover(part.width * part.height, this.scratch);
        const inTile = (row: number) => (part.row + row) * tile.width + part.column;
        for (let row = 0; cover && row < part.height; row++)
          partCover?.copy(row * part.width, cover, inTile(row), part.width);
        const samples = new Samples(this.body, places, spacingM);
        samples.sweep = sweepOf(grid, tile);
        const heights = this.evaluate(samples, partCover);
        const rowsAtOnce = part.width === tile.width ? part.height : 1;
        for (let row = 0; row < part.height; row += rowsAtOnce) {
          const rows = heights.subarray(row * part.width, (row + rowsAtOnce) * part.width);
          out.set(rows, inTile(row));
          if (partCover) cover?.copy(inTile(row), partCover, row * part.width, rows.length);
        }
      });
    }
    return out;
  }

  /**
   * This ground at a fixed spacing, remembered on a lattice of that pitch. A layer that reads around every sample
   * must read through this: the stack beneath is then evaluated about once, however many such layers lie on it.
   */
  cached(spacingM: number, interpolation: Interpolation = 'linear'): CachedField {
    if (this.alongNormals !== this) return this.alongNormals.cached(spacingM, interpolation);
    const create = () => new CachedField(this.body, spacingM, (nodes) => this.evaluate(nodes), interpolation);
    return this.caches[interpolation].remember(spacingM, create);
  }
}

function difference(after: Float64Array, before: Float64Array): Float32Array {
  const changes = new Float32Array(after.length);
  for (let i = 0; i < after.length; i++) changes[i] = after[i] - before[i];
  return changes;
}

/** @internal The first and last of a tile's `placesOf`, if those are columns and rows. */
export const sweepOf = (grid: Grid, { column, row, width, height }: Tile): Axes | undefined =>
  isRotated(grid)
    ? undefined
    : {
        xs: Float64Array.of(xAt(grid, column + 0.5, 0), xAt(grid, column + width - 0.5, 0)),
        ys: Float64Array.of(yAt(grid, 0, row + 0.5), yAt(grid, 0, row + height - 0.5)),
      };

/** Cell centres, always from the whole grid's origin, so that no tiling can change a bit of them. */
export function placesOf(grid: Grid, { column, row, width, height }: Tile): Axes | Points {
  if (!isRotated(grid)) {
    return {
      xs: new Float64Array(width).map((_, i) => xAt(grid, column + i + 0.5, 0)),
      ys: new Float64Array(height).map((_, j) => yAt(grid, 0, row + j + 0.5)),
    };
  }
  const each = (coordinate: typeof xAt) =>
    new Float64Array(width * height).map((_, i) =>
      coordinate(grid, column + (i % width) + 0.5, row + Math.floor(i / width) + 0.5),
    );
  return { x: each(xAt), y: each(yAt) };
}
