/** How much of the sun each hit sees. */
import { plus, type Triple, times, UP, unit } from '../../core/math/rotation.ts';
import { SUN_WIDTH } from '../../surface/lighting.ts';
import type { Hits } from './hits.ts';
import { RAY_DIRECTION, RAY_END, RAY_OWNER, RAY_SKIP, RAY_WORDS } from './records.ts';
import type { World } from './world.ts';

/** Halvings of the sun's disc, in search of the skyline across it. */
const HALVINGS = 4;
/** A penumbra narrower than this is not sought, and ground that casts a shadow from nearer than this is a bump. */
const [SHARP_PIXELS, BUMP_PIXELS] = [0.5, 30];
/** In spacings: how far above the ground a ray starts, and how far it goes before ground can stop it. */
const [LIFT, SKIP] = [0.08, 1.5];
/** In pixels, on a rock. */
const ROCK_LIFT = 0.3;

/** The share of a disc that lies above a level line, u radii above its centre: ½ − (u √(1 − u²) + asin u) / π. */
const shareAbove = (u: number): number => 0.5 - (u * Math.sqrt(1 - u * u) + Math.asin(u)) / Math.PI;

export class Shadows {
  /** For each hit. */
  readonly sunShares: Float32Array;
  /** The same, but 1 in the shadows of small bumps, whose edges are too short to look jagged. */
  readonly outlined: Float32Array;
  /** The hits whose share is not yet known, and for each hit the height of its next ray, in the sun's radii. */
  private readonly open: Int32Array;
  private readonly levels: Float32Array;

  constructor(
    private readonly world: World,
    /** In the tree's memory. */
    private readonly rays: Float32Array,
  ) {
    const most = rays.length / RAY_WORDS;
    this.sunShares = new Float32Array(most);
    this.outlined = new Float32Array(most);
    this.open = new Int32Array(most);
    this.levels = new Float32Array(most);
  }

  /** Most hits see the sun's lower limb, or else not its upper one. For the rest, the skyline is found by halving. */
  cast(hits: Hits, seen: Float32Array, count: number, sun: Triple, pixelAngle: number): void {
    const { sunShares, outlined, open, levels, rays, world } = this;
    const { depthsM, shadingNormals: normals } = hits;
    let left = 0;
    for (let i = 0; i < count; i++) {
      const facing = normals[3 * i] * sun[0] + normals[3 * i + 1] * sun[1] + normals[3 * i + 2] * sun[2];
      sunShares[i] = 0;
      outlined[i] = 1;
      levels[i] = -1;
      if (depthsM[i] < Infinity && facing > 0) open[left++] = i;
    }
    const upward = times(unit(plus(plus(UP, sun, -sun[2]), [1e-9, 0, 0])), SUN_WIDTH / 2);
    const words = new Int32Array(this.rays.buffer, this.rays.byteOffset, this.rays.length);
    for (let round = 0; round < 2 + HALVINGS && left > 0; round++) {
      this.aim(hits, seen, left, sun, upward, pixelAngle);
      this.world.tree.trace(this.rays, left, this.world.root, this.world.reachM, true);
      const traced = left;
      left = 0;
      for (let ray = 0; ray < traced; ray++) {
        const i = open[ray];
        const owner = words[ray * RAY_WORDS + RAY_OWNER];
        const isClear = owner === 0;
        const pixelsAway = rays[ray * RAY_WORDS + RAY_END] / (depthsM[i] * pixelAngle);
        if (
          round === 0 &&
          !isClear &&
          (pixelsAway > BUMP_PIXELS || world.owners[owner]?.rock || world.owners[owner]?.plant)
        )
          outlined[i] = 0;
        if (round === 0 && isClear) sunShares[i] = 1;
        else if (round === 0 ? pixelsAway * SUN_WIDTH > SHARP_PIXELS : round > 1 || isClear) {
          levels[i] = round < 2 ? 1 - round : levels[i] + (isClear ? -1 : 1) / 2 ** (round - 1);
          open[left++] = i;
        }
      }
    }
    for (let ray = 0; ray < left; ray++) outlined[open[ray]] = sunShares[open[ray]] = shareAbove(levels[open[ray]]);
  }

  private aim(hits: Hits, seen: Float32Array, count: number, sun: Triple, upward: Triple, pixelAngle: number): void {
    const { rays, open, levels } = this;
    const { depthsM, spacingsM, normals } = hits;
    for (let ray = 0, at = 0; ray < count; ray++, at += RAY_WORDS) {
      const i = open[ray];
      const from = i * RAY_WORDS;
      const liftM = LIFT * spacingsM[i] || ROCK_LIFT * depthsM[i] * pixelAngle;
      for (let axis = 0; axis < 3; axis++) {
        rays[at + axis] =
          seen[from + axis] + depthsM[i] * seen[from + RAY_DIRECTION + axis] + liftM * normals[3 * i + axis];
        rays[at + RAY_DIRECTION + axis] = sun[axis] + levels[i] * upward[axis];
      }
      rays[at + RAY_SKIP] = SKIP * spacingsM[i];
    }
  }
}
