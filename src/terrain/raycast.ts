/**
 * Rays against the ground, by sphere tracing (Hart, 1996): a ray steps as far as its height above the ground shows to be
 * clear. All rays step together, so that the layers get batches, and a ray high above the ground reads it coarsely.
 */

import { type Window, windowOf } from '../core/geometry/grid.ts';
import { power } from '../core/math/power.ts';
import type { Triple } from '../core/math/rotation.ts';
import type { Ground } from './ground.ts';
import type { LocalSpace } from './local-space.ts';
import { spacingOf } from './region.ts';
import { MAX_BATCH } from './samples.ts';

export interface LocalRay {
  /** About the place under the ray's start. */
  readonly space: LocalSpace;
  readonly startHeightM: number;
  /** Of unit length, in that space. */
  readonly direction: Triple;
  readonly lengthM: number;
}

/** Ground up to this gradient is never stepped through. A steeper face, such as a rock's, can lose only its very edge. */
const STEEPEST = 3;
/** Each coarser reading of the ground has this many times the spacing. */
const LEVEL_RATIO = 4;
/** A coarse reading lacks relief a few spacings high, so it counts only for a ray this many spacings above it. */
const CLEAR_SPACINGS = 8;
/** A ray reads this many steps at once: points close together share the layers' searches for features. */
const STEPS_AHEAD = 16;
const RAYS_AT_ONCE = MAX_BATCH / STEPS_AHEAD;
const BISECTIONS = 10;

/** A ray on its way. A gap is a height above the ground, and NaN over no data. */
interface March {
  readonly ray: LocalRay;
  /** It is clear of the ground up to here. */
  clearM: number;
  gapM: number;
  /** The gap that the next steps are sized for. */
  scaleM: number;
  /** The first point found under the ground. */
  under?: { distanceM: number; gapM: number };
  isOver: boolean;
}

/** The distance along each ray to the ground: 0 if it starts under it, and NaN if it meets none. */
export function castRays(ground: Ground, rays: readonly LocalRay[], spacingM: number): Float64Array {
  const caster = new Caster(ground, spacingM);
  const distancesM = new Float64Array(rays.length);
  for (let first = 0; first < rays.length; first += RAYS_AT_ONCE)
    distancesM.set(caster.cast(rays.slice(first, first + RAYS_AT_ONCE)), first);
  return distancesM;
}

class Caster {
  private readonly place = new Float64Array(3);
  private readonly data: { window: Window; cellM: number } | undefined;

  constructor(
    private readonly ground: Ground,
    private readonly spacingM: number,
  ) {
    const grid = ground.base?.grid;
    this.data = grid && { window: windowOf(grid), cellM: spacingOf(grid, ground.body) };
  }

  cast(rays: readonly LocalRay[]): number[] {
    const startGapsM = this.gapsAlong(rays, 1, () => 0, this.spacingM);
    const marches = rays.map((ray, i): March => {
      const gapM = startGapsM[i];
      return { ray, clearM: 0, gapM, scaleM: this.scaleAt(ray, 0, gapM), isOver: gapM <= 0 };
    });
    for (let going = marches.filter(isGoing); going.length > 0; going = going.filter(isGoing)) {
      const levels: March[][] = [];
      for (const march of going) {
        const level = Math.max(0, Math.floor(this.levelFor(march.scaleM)));
        levels[level] ??= [];
        levels[level].push(march);
      }
      levels.forEach((group, level) => {
        this.advance(group, level);
      });
    }
    this.narrow(marches.filter(({ under }) => under));
    return marches.map(({ clearM, gapM, under }) => {
      if (!under) return gapM <= 0 ? 0 : Number.NaN;
      return clearM + ((under.distanceM - clearM) * gapM) / (gapM - under.gapM);
    });
  }

  /** Leaves room for the gap to halve. */
  private levelFor(scaleM: number): number {
    return Math.log2(scaleM / (2 * CLEAR_SPACINGS * this.spacingM)) / Math.log2(LEVEL_RATIO);
  }

  private advance(marches: March[], level: number): void {
    const levelSpacingM = this.spacingM * power(LEVEL_RATIO, level);
    const [leastGapM, leastStepM] = [level > 0 ? CLEAR_SPACINGS * levelSpacingM : 0, this.spacingM / 2];
    const stepsM = marches.map(({ ray, scaleM }) => Math.max(leastStepM, scaleM / closingRate(ray)));
    const fromM = marches.map(({ clearM }) => clearM);
    const rays = marches.map(({ ray }) => ray);
    const distanceOf = (i: number, step: number) => Math.min(rays[i].lengthM, fromM[i] + (step + 1) * stepsM[i]);
    const gapsM = this.gapsAlong(rays, STEPS_AHEAD, distanceOf, levelSpacingM);

    for (const [i, march] of marches.entries()) {
      const { ray, scaleM: sizedForM } = march;
      for (let step = 0; step < STEPS_AHEAD && !march.isOver; step++) {
        const [distanceM, gapM] = [distanceOf(i, step), gapsM[i * STEPS_AHEAD + step]];
        const scaleM = this.scaleAt(ray, distanceM, gapM);
        // The step is clear if the gaps at its two ends could not both have closed within it.
        const isClear = scaleM > leastGapM && march.scaleM + scaleM >= sizedForM;
        if (!isClear && stepsM[i] > leastStepM) {
          march.scaleM = Math.min(march.scaleM, sizedForM / 2);
          break;
        }
        if (gapM <= 0) {
          // A ray that comes out of a void under the ground has crossed no surface.
          if (march.gapM > 0) march.under = { distanceM, gapM };
          march.isOver = true;
        } else Object.assign(march, { clearM: distanceM, gapM, scaleM, isOver: distanceM === ray.lengthM });
      }
    }
  }

  /** The gap or, over no data, the least way to some: a cell of the base, or the distance back to its grid. */
  private scaleAt(ray: LocalRay, distanceM: number, gapM: number): number {
    if (!Number.isNaN(gapM)) return gapM;
    if (!this.data) return this.spacingM;
    const { body } = this.ground;
    const [x, y] = placeAlong(ray, distanceM, this.place);
    body.nearestIn(this.data.window, x, y, this.place);
    return Math.max(this.data.cellM, body.distanceM(x, y, this.place[0], this.place[1]));
  }

  private narrow(marches: March[]): void {
    const rays = marches.map(({ ray }) => ray);
    for (let round = 0; round < BISECTIONS; round++) {
      const middlesM = marches.map(({ clearM, under }) => (clearM + (under?.distanceM ?? 0)) / 2);
      const gapsM = this.gapsAlong(rays, 1, (i) => middlesM[i], this.spacingM);
      for (const [i, march] of marches.entries()) {
        if (gapsM[i] <= 0) march.under = { distanceM: middlesM[i], gapM: gapsM[i] };
        else if (gapsM[i] > 0) Object.assign(march, { clearM: middlesM[i], gapM: gapsM[i] });
      }
    }
  }

  /** The gaps at `count` points of each ray, ray by ray. */
  private gapsAlong(
    rays: readonly LocalRay[],
    count: number,
    distanceOf: (ray: number, point: number) => number,
    spacingM: number,
  ) {
    const [x, y, gapsM] = [0, 1, 2].map(() => new Float64Array(rays.length * count));
    for (let at = 0; at < x.length; at++) {
      const index = Math.floor(at / count);
      const place = placeAlong(rays[index], distanceOf(index, at % count), this.place);
      x[at] = place[0];
      y[at] = place[1];
      gapsM[at] = place[2];
    }
    const heightsM = this.ground.heightsAt({ x, y }, spacingM);
    for (let at = 0; at < x.length; at++) gapsM[at] -= heightsM[at];
    return gapsM;
  }
}

const isGoing = ({ isOver }: March): boolean => !isOver;

/** The most by which a gap closes in a metre. The vertical part counts twice, so that a step down never ends at 0. */
const closingRate = ({ direction: [east, north, up] }: LocalRay): number =>
  STEEPEST * Math.sqrt(east * east + north * north) + 2 * Math.abs(up);

/** Writes the x, y and height of a point of a ray. */
export function placeAlong(
  { space, startHeightM, direction }: LocalRay,
  distanceM: number,
  out: Float64Array,
): Float64Array {
  space.placeOf(direction[0] * distanceM, direction[1] * distanceM, startHeightM + direction[2] * distanceM, out);
  return out;
}
