import {
  type GeoTransform,
  type Grid,
  type Tile,
  tileAt,
  tileCount,
  type Window,
  windowOf,
} from '../core/geometry/grid.ts';
import { refuse, within } from '../core/input/errors.ts';
import { unknownWord, validate } from '../core/input/validate.ts';
import type { Points } from '../core/math/points.ts';
import type { Boulder } from '../layers/boulders/field.ts';
import type { Crater } from '../layers/craters/field.ts';
import type { Plant } from '../layers/scatter/field.ts';
import { type Surface, SurfaceBatch } from '../surface/surface.ts';
import { FeatureListing } from '../terrain/features/source.ts';
import type { Ground } from '../terrain/ground.ts';
import { normalsAt } from '../terrain/normals.ts';
import { checkPlace, gridOf, type Region, regionSchema, spacingOf } from '../terrain/region.ts';
import { BATCH_SIDE, Samples } from '../terrain/samples.ts';
import { type Hit, hitsOf, type Ray } from './rays.ts';
import type { Scene } from './scene.ts';

export interface HeightGrid {
  width: number;
  height: number;
  /** From cells to surface coordinates, in GDAL's order. */
  transform: GeoTransform;
  /** Metres, row by row, at cell centres; NaN where there is no data. */
  heights: Float64Array;
}

/** The kinds of feature that can be listed. */
export interface Features {
  craters: Crater;
  boulders: Boulder;
  plants: Plant;
}

export interface TerrainOptions {
  /** Leaves the boulders that are 3D models out of the heights, for a caller that places them itself. */
  bare?: boolean;
}

const FEATURE_KINDS: (keyof Features)[] = ['craters', 'boulders', 'plants'];
const MAX_GRID_CELLS = 2 ** 28;
/** Less than a whole batch, since the ground is also read around each point. */
const MATERIAL_BATCH = 8192;
/** How long `grid` holds the thread before it lets other work, and a signal to stop, through. */
const TURN_MS = 30;

/**
 * A config's ground. Positions are in metres or the DEM's own coordinates on a plane, and in degrees on a whole body.
 * `spacingM` is the detail wanted: features too small to show on a grid of that spacing are left out.
 */
export class Terrain {
  private readonly ground: Ground;
  private readonly point = { x: new Float64Array(1), y: new Float64Array(1) };

  /** @internal */
  constructor(
    /** @internal */
    readonly scene: Scene,
    private readonly surface: Surface = scene.surface,
  ) {
    this.ground = surface.ground;
  }

  /** @internal */
  static async of(scene: Scene, { bare }: TerrainOptions): Promise<Terrain> {
    return new Terrain(scene, await scene.surfaceOf(bare ? scene.ground : await scene.groundToDraw()));
  }

  /** Where the base has its grid, or else all of a whole body. An endless plane has none. */
  get bounds(): Window | undefined {
    const { baseGrid, body } = this.scene;
    return baseGrid ? windowOf(baseGrid) : body.whole && { ...body.whole };
  }

  /** The system of x and y as GDAL and PROJ read it: an EPSG name, PROJ text or WKT. Ground that lies nowhere has none. */
  get crs(): string | undefined {
    return this.ground.body.projection?.name;
  }

  /** What the ground may be made of, in the order of `materialsAt`. */
  get materials(): string[] {
    return this.surface.kinds.map(({ name }) => name);
  }

  /** The height in metres, or NaN where there is no data. Quickest when each point lies near a recent one. */
  heightAt(x: number, y: number, spacingM: number): number {
    const { ground, point } = this;
    checkSpacing(spacingM);
    checkPlace(ground.body, x, y);
    point.x[0] = x;
    point.y[0] = y;
    return ground.scratch.scoped(() => ground.evaluate(new Samples(ground.body, point, spacingM))[0]);
  }

  /** As `heightAt`, for many points in any order. */
  heightsAt(xs: ArrayLike<number>, ys: ArrayLike<number>, spacingM: number): Float64Array {
    return this.ground.heightsAt(this.checked(xs, ys, spacingM), spacingM);
  }

  /** Three numbers for each point: its unit normal, as east, north and up there. NaN beside no data. */
  normalsAt(xs: ArrayLike<number>, ys: ArrayLike<number>, spacingM: number): Float64Array {
    return normalsAt(this.ground, this.checked(xs, ys, spacingM), spacingM);
  }

  /** For each point, the share of each of `materials`. They sum to 1, or are NaN where there is no data. */
  materialsAt(xs: ArrayLike<number>, ys: ArrayLike<number>, spacingM: number): Float32Array {
    const { x, y } = this.checked(xs, ys, spacingM);
    const [{ body, scratch }, kinds] = [this.ground, this.surface.kinds.length];
    const all = new Float32Array(x.length * kinds);
    for (let first = 0; first < x.length; first += MATERIAL_BATCH) {
      const points = { x: x.subarray(first, first + MATERIAL_BATCH), y: y.subarray(first, first + MATERIAL_BATCH) };
      scratch.scoped(() => {
        const { heights, shares } = new SurfaceBatch(this.surface, new Samples(body, points, spacingM));
        for (let i = 0; i < heights.length; i++) {
          for (let kind = 0; kind < kinds; kind++)
            all[(first + i) * kinds + kind] = Number.isNaN(heights[i]) ? Number.NaN : shares[kind][i];
        }
      });
    }
    return all;
  }

  /** Where a ray first meets the ground, if it does. One that starts under the ground meets it at once. */
  raycast(ray: Ray, spacingM: number): Hit | undefined {
    checkSpacing(spacingM);
    return hitsOf(this.ground, [ray], spacingM, () => ['ray'])[0];
  }

  /** As `raycast`, and several times as fast for each ray. */
  raycastAll(rays: readonly Ray[], spacingM: number): (Hit | undefined)[] {
    checkSpacing(spacingM);
    return hitsOf(this.ground, rays, spacingM, (index) => ['rays', index]);
  }

  private checked(xs: ArrayLike<number>, ys: ArrayLike<number>, spacingM: number): Points {
    checkSpacing(spacingM);
    if (xs.length !== ys.length) refuse('ys', `has ${ys.length} values, but xs has ${xs.length}`);
    for (let i = 0; i < xs.length; i++) checkPlace(this.ground.body, xs[i], ys[i], ['xs', 'ys']);
    return { x: Float64Array.from(xs), y: Float64Array.from(ys) };
  }

  /** The heights over a region, given as in a config, or else over the base's grid. It works on the calling thread. */
  async grid(region?: Partial<Region>, { signal }: { signal?: AbortSignal } = {}): Promise<HeightGrid> {
    const grid = this.gridOver(region);
    const { width, height, transform } = grid;
    const heights = new Float64Array(width * height);
    for await (const [tile, values] of this.tilesOf(grid, signal)) {
      for (let row = 0; row < tile.height; row++)
        heights.set(values.subarray(row * tile.width, (row + 1) * tile.width), (tile.row + row) * width + tile.column);
    }
    return { width, height, transform, heights };
  }

  /** @internal */
  gridOver(region: Partial<Region> | undefined): Grid {
    const grid = region
      ? within('region', () => gridOf(validate(regionSchema, region), this.ground.body))
      : this.scene.baseGrid;
    if (!grid) refuse('region', 'missing, and the config has no base to take a grid from');
    if (grid.width * grid.height > MAX_GRID_CELLS)
      refuse('region', 'has more than 2^28 cells; write it with a heightmap output instead');
    return grid;
  }

  /** @internal Each tile's heights are good until the next tile is asked for. */
  async *tilesOf(grid: Grid, signal: AbortSignal | undefined): AsyncGenerator<[Tile, Float64Array]> {
    const { ground } = this;
    const buffer = new Float64Array(BATCH_SIDE ** 2);
    for (let index = 0, turnMs = performance.now(); index < tileCount(grid, BATCH_SIDE); index++) {
      if (performance.now() - turnMs > TURN_MS) {
        await new Promise((resolve) => setTimeout(resolve));
        turnMs = performance.now();
      }
      signal?.throwIfAborted();
      const tile = tileAt(grid, BATCH_SIDE, index);
      ground.heightsOn(grid, tile, spacingOf(grid, ground.body), buffer);
      yield [tile, buffer.subarray(0, tile.width * tile.height)];
    }
  }

  /** The features of a kind that reach into a window, with the keys that lists give them. */
  features<Kind extends keyof Features>(kind: Kind, window: Window, spacingM: number): Features[Kind][] {
    const { body, features } = this.ground;
    if (!FEATURE_KINDS.includes(kind)) refuse('kind', unknownWord('kind', kind, FEATURE_KINDS));
    checkSpacing(spacingM);
    within('window', () => {
      checkPlace(body, window.minX, window.minY, ['minX', 'minY']);
      checkPlace(body, window.maxX, window.maxY, ['maxX', 'maxY']);
      if (window.minX > window.maxX || window.minY > window.maxY) refuse([], 'its minima must not be above its maxima');
    });
    const listing = new FeatureListing(
      body,
      features.filter((source) => source.kind === kind),
      window,
      spacingM,
    );
    return Array.from({ length: listing.pieceCount }, (_, index) => [
      ...listing.piece(index),
    ]).flat() as Features[Kind][];
  }
}

function checkSpacing(spacingM: number): void {
  if (!(spacingM > 0 && spacingM < Number.POSITIVE_INFINITY))
    refuse('spacingM', `must be a number above 0, not ${spacingM}`);
}
