/** Draws a frame, or any part of one, block by block. No pixel depends on what was drawn before it. */
import { type Tile, tileAt, tileCount } from '../../core/geometry/grid.ts';
import type { Matrix, Triple } from '../../core/math/rotation.ts';
import type { Listed } from '../../layers/craters/ids.ts';
import type { Surface } from '../../surface/surface.ts';
import { DIAMETER, X, Y } from '../../terrain/features/table.ts';
import { Hits } from './hits.ts';
import { type Lighting, writeRadiance } from './radiance.ts';
import { RAY_DIRECTION, RAY_SKIP, RAY_WORDS } from './records.ts';
import { Shadows } from './shadows.ts';
import type { Space } from './space.ts';
import { Tree } from './tree.ts';
import { type Viewpoint, World } from './world.ts';

/** A pinhole, as in OpenCV: u = fx x / z + cx, with the centres of pixels at whole numbers. */
export interface Lens {
  readonly width: number;
  readonly height: number;
  readonly fx: number;
  readonly fy: number;
  readonly cx: number;
  readonly cy: number;
}

/** One eye's view. Vectors are east, north and up from the viewpoint. */
export interface Shot {
  readonly lens: Lens;
  readonly viewpoint: Viewpoint;
  readonly eye: Triple;
  /** Right, down and forward. */
  readonly axes: Matrix;
  readonly lighting: Lighting;
}

/** What the ray through each pixel's centre meets. */
export interface Truth {
  /** Metres along the optical axis; NaN for the sky. */
  readonly depth: Float32Array;
  /** Three to a pixel: right, down and forward. 0 for the sky. */
  readonly normals: Float32Array;
  readonly classes: Uint8Array;
  /** Ids, as in lists; 0 for none. */
  readonly boulders: Float64Array;
  readonly craters: Float64Array;
  /** Some of the columns of their lists, by id. */
  readonly listed: Record<'boulders' | 'craters', Map<number, Listed & { ground?: number }>>;
}

const BLOCK = 64;
/** A block with a ring of pixels around it, by which its edges are found. */
const RINGED = BLOCK + 2;
const MOST_RAYS = RINGED * RINGED;
/** Where else a pixel on an edge is sampled, about its centre. */
const SPREAD = [
  [0.11, -0.39],
  [0.28, 0.29],
  [-0.39, 0.1],
];
/** Neighbours lie on an edge if their share of the sun, or the bend in 1 / depth over its value, differs by this. */
const [SHADOW_STEP, DEPTH_BEND] = [0.4, 0.04];

export const emptyTruth = (pixels: number): Truth => ({
  depth: new Float32Array(pixels),
  normals: new Float32Array(3 * pixels),
  classes: new Uint8Array(pixels),
  boulders: new Float64Array(pixels),
  craters: new Float64Array(pixels),
  listed: { boulders: new Map(), craters: new Map() },
});

class Shutter {
  private readonly world: World;
  private readonly rays: Float32Array;
  private readonly hits: Hits;
  private readonly shadows: Shadows;
  private readonly light = new Float32Array(3 * MOST_RAYS);
  private readonly hasCraters: boolean;

  constructor(
    readonly surface: Surface,
    readonly space: Space,
    readonly tree: Tree,
  ) {
    tree.clear();
    this.rays = tree.memory.array(Float32Array, RAY_WORDS * MOST_RAYS);
    const shadowRays = tree.memory.array(Float32Array, RAY_WORDS * MOST_RAYS);
    this.world = new World(surface, space, tree);
    this.hits = new Hits(this.world, MOST_RAYS);
    this.shadows = new Shadows(this.world, shadowRays);
    this.hasCraters = surface.ground.features.some(({ kind }) => kind === 'craters');
  }

  /** The radiance of part of a frame, three bands to a pixel. `truth` is filled for the same pixels. */
  draw(shot: Shot, part: Tile, truth?: Truth): Float32Array {
    const radiance = new Float32Array(3 * part.width * part.height);
    this.world.lookFrom(shot.viewpoint);
    for (let index = 0; index < tileCount(part, BLOCK); index++) {
      const block = tileAt(part, BLOCK, index);
      const [left, top, across] = [part.column + block.column, part.row + block.row, block.width + 2];
      const count = across * (block.height + 2);
      for (let i = 0; i < count; i++) this.aim(shot, i, left + (i % across) - 1, top + Math.floor(i / across) - 1);
      this.shoot(shot, count, truth !== undefined && this.hasCraters);
      const edges: number[] = [];
      for (let row = 0; row < block.height; row++) {
        const [first, pixel] = [(row + 1) * across + 1, (block.row + row) * part.width + block.column];
        radiance.set(this.light.subarray(3 * first, 3 * (first + block.width)), 3 * pixel);
        if (truth) this.copyTruth(shot, first, block.width, truth, pixel);
        for (let column = 0; column < block.width; column++)
          if (this.isEdge(first + column, 1) || this.isEdge(first + column, across)) edges.push(pixel + column);
      }
      this.soften(shot, part, edges, radiance);
    }
    return radiance;
  }

  private aim({ lens, eye, axes }: Shot, index: number, column: number, row: number): void {
    const { rays } = this;
    const at = index * RAY_WORDS;
    const right = (column - lens.cx) / lens.fx;
    const down = (row - lens.cy) / lens.fy;
    rays[at + RAY_SKIP] = 0;
    for (let axis = 0; axis < 3; axis++) {
      rays[at + axis] = eye[axis];
      rays[at + RAY_DIRECTION + axis] = right * axes[0][axis] + down * axes[1][axis] + axes[2][axis];
    }
  }

  private shoot({ viewpoint, lighting }: Shot, count: number, wantsCraters: boolean): void {
    const { world, rays, hits, shadows } = this;
    world.tree.trace(rays, count, world.root, world.reachM);
    hits.read(rays, count, viewpoint.pixelAngle, wantsCraters);
    shadows.cast(hits, rays, count, lighting.sun, viewpoint.pixelAngle);
    writeRadiance(hits, shadows.sunShares, rays, count, lighting, this.light);
  }

  private copyTruth({ axes }: Shot, first: number, count: number, truth: Truth, pixel: number): void {
    const { depthsM, normals, classes, boulders, craters, owners } = this.hits;
    for (let i = first, to = pixel; i < first + count; i++, to++) {
      const isSky = depthsM[i] === Infinity;
      truth.depth[to] = isSky ? Number.NaN : depthsM[i];
      truth.classes[to] = classes[i];
      truth.boulders[to] = boulders[i];
      truth.craters[to] = craters[i];
      for (let axis = 0; axis < 3 && !isSky; axis++) {
        const along = axes[axis];
        truth.normals[3 * to + axis] =
          along[0] * normals[3 * i] + along[1] * normals[3 * i + 1] + along[2] * normals[3 * i + 2];
      }
      if (i > first && boulders[i] === boulders[i - 1] && craters[i] === craters[i - 1]) continue;
      const { plot, rock } = this.world.owners[owners[i]] ?? {};
      if (craters[i]) truth.listed.craters.set(craters[i], plot?.craterRows.get(craters[i]) as Listed);
      if (!rock || truth.listed.boulders.has(boulders[i])) continue;
      const { values, at, groundM: ground } = rock;
      truth.listed.boulders.set(boulders[i], {
        x: values[at + X],
        y: values[at + Y],
        ground,
        diameter: values[at + DIAMETER],
      });
    }
  }

  /** On a plane, 1 / depth is linear across the picture, so a bend in it is an outline. */
  private isEdge(i: number, step: number): boolean {
    const { depthsM, boulders } = this.hits;
    const { outlined } = this.shadows;
    return (
      boulders[i] !== boulders[i - step] ||
      boulders[i] !== boulders[i + step] ||
      Math.abs(outlined[i] - outlined[i - step]) > SHADOW_STEP ||
      Math.abs(outlined[i] - outlined[i + step]) > SHADOW_STEP ||
      Math.abs(1 / depthsM[i - step] + 1 / depthsM[i + step] - 2 / depthsM[i]) > DEPTH_BEND / depthsM[i]
    );
  }

  /** Averages each of some pixels over more rays. */
  private soften(shot: Shot, part: Tile, pixels: number[], radiance: Float32Array): void {
    if (pixels.length === 0) return;
    for (const [index, [right, down]] of SPREAD.entries()) {
      for (let i = 0; i < pixels.length; i++)
        this.aim(
          shot,
          i,
          part.column + (pixels[i] % part.width) + right,
          part.row + Math.floor(pixels[i] / part.width) + down,
        );
      this.shoot(shot, pixels.length, false);
      for (let i = 0; i < pixels.length; i++) {
        for (let band = 0, at = 3 * pixels[i]; band < 3; band++, at++)
          radiance[at] += (this.light[3 * i + band] - radiance[at]) / (index + 2);
      }
    }
  }
}

let latest: Shutter | undefined;

/** This thread's shutter, which keeps its tiles from one frame to the next for as long as the ground is the same. */
export function shutterOver(surface: Surface, space: Space): Shutter {
  if (latest?.surface !== surface || `${latest.space.anchorM}` !== `${space.anchorM}`)
    latest = new Shutter(surface, space, latest?.tree ?? new Tree());
  return latest;
}
