/** A valley's cross-section, floor and lakes. Lengths are in metres, and t is the share of the way down a segment. */
import { clamp, smoothstep, square } from '../../core/math/curves.formula.ts';
import { TINY, WET_SHARE } from './layout.ts';

/** The most that a slanting channel is widened across its chord. */
export const MOST_STRETCH = 2.5;
/** The share of the landform's relief that a floodplain keeps. */
const PLAIN_RELIEF = 0.006;
/** The share of a channel's half-width that is bank. */
const BANK = 0.4;
/** The share of a wall over which its foot is rounded. */
const FOOT = 0.06;
/** The share of a floodplain's half-width, beside the channel, that lies lowest. */
const LOW_PLAIN = 0.6;
/** A rim stands over its lake by this share of the gap that it closes. */
const FREEBOARD = 0.15;
/** A floor this many metres under a lake's level is wholly apart from it. */
const PASSING_BELOW = 0.05;
/** A lake's share is this on its rim, and so much more in its open water. */
const SHORE_SHARE = 0.25;
const SHALLOWS_SHARE = 0.35;

/** The cubic that leaves and meets its chord at these slopes, over the chord's length, and then its own slope. */
export const bowOffset = (t: number, leaving: number, arriving: number): number =>
  t * (1 - t) * ((1 - t) * leaving - t * arriving);
export const bowSlant = (t: number, leaving: number, arriving: number): number =>
  (1 - t) * leaving * (1 - 3 * t) - t * arriving * (2 - 3 * t);

/** The square of how far a point lies past either end of a segment. */
export const pastEndsSquared = (along: number, length: number, mouthSqueeze: number): number =>
  square(Math.max(along - length, 0) * mouthSqueeze + Math.min(along, 0));

/** (1 − s)² with s = (1 + FOOT) u² / (u + FOOT): steepest just above its foot, and level at both ends. */
export function wallShape(fromAxis: number, plain: number, reach: number): number {
  const run = reach - plain;
  const up = Math.max(fromAxis - plain, 0);
  return square(1 - (square(up) * (1 + FOOT)) / (run * (run * FOOT + up))) * (1 - PLAIN_RELIEF);
}

/** How far a point lies from the middle of a channel that slants across its chord. */
export const fromChannel = (pastSquared: number, asideSquared: number, slant: number): number =>
  Math.sqrt(pastSquared + asideSquared / Math.min(1 + square(slant), MOST_STRETCH * MOST_STRETCH));

/** The shape, drawn down the rest of the way beside the channel. `dry` is the distance from the water's edge. */
export const plainShape = (shape: number, dry: number, plain: number): number =>
  shape + shape * (1 - smoothstep(dry / plain / LOW_PLAIN)) * (PLAIN_RELIEF / (1 - PLAIN_RELIEF));

/** How far a floodplain keeps finer valleys out, so many of its half-widths from the axis. */
export const keptShare = (shape: number, plains: number): number => shape * smoothstep(1.5 - plains / 2);

/** The share of its depth that a channel has reached. */
export const bedShare = (dry: number, halfWidth: number): number => smoothstep(dry / (halfWidth * -BANK));

/** The share of a floor's fall that is still to come. */
export function fallLeft(t: number, haste: number, sag: number): number {
  const fallen = Math.min(t * haste, 1);
  return (1 - fallen) * (1 - fallen * sag);
}

/** Where valleys overlap they share one floor, the mean of theirs under these weights (after Shepard 1968). */
export const floorWeight = (shape: number, distanceSquared: number): number => square(shape) / (distanceSquared + TINY);

/** From 0 on a lake's rim to 1 in its open water. */
const openWater = (lakeShare: number): number => smoothstep((lakeShare - SHORE_SHARE) / SHALLOWS_SHARE);

/** How far the ground moves to a floor that lies `rise` above it. No lake is filled. */
export const towardFloor = (rise: number, lakeShare: number): number =>
  rise > 0 ? rise * (1 - openWater(lakeShare)) : rise;

/** A lake draws back from a stream that passes below it, and its rim then runs between the two. */
export const lakeLeft = (kept: number, overFloor: number): number => 1 - kept * clamp(overFloor / PASSING_BELOW, 0, 1);

/** How far ground that lies `gap` under a lake's level is raised, where the lake would leak. */
export function rimRise(lakeShare: number, kept: number, gap: number): number {
  const band = smoothstep(lakeShare * (1.1 / WET_SHARE)) * (1 - openWater(lakeShare));
  return band * (1 + FREEBOARD * (1 - kept)) * Math.max(gap, 0);
}
