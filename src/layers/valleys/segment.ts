/** A stretch of valley as a flat record, and the winding course that it stands for. */

import type { Vector } from '../../core/geometry/cube.ts';
import { clamp } from '../../core/math/curves.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import { ACROSS, ALONG, FLOOR, HASTE, LENGTH, MEANDERS, SAG, SEGMENT, START } from './layout.ts';
import { MOST_STRETCH } from './valleys.formula.ts';

/** Half a meander's wavelength of 11 widths (Leopold and Wolman 1957), in half-widths. */
const HALF_WAVE = 11;
const MOST_BENDING = 0.24;
const MOST_SWING = 0.65;
const MOST_HEADING = 0.8;

const floodplainM = (halfWidthM: number, reachM: number): number =>
  Math.max(MOST_STRETCH * halfWidthM, Math.min(9 * halfWidthM, 0.25 * reachM));

export interface End {
  readonly position: Vector;
  /** The way the water runs here, at any length. Left out, it is along the chord. */
  readonly heading?: Vector;
  readonly floorM: number;
  readonly halfWidthM: number;
  readonly depthM: number;
  readonly reachM: number;
}

export interface Course {
  readonly hash: number;
  /** From 0 for a smooth curve to 1. */
  readonly meander: number;
  readonly sag: number;
  readonly haste?: number;
  readonly areaM2: number;
}

export const minus = (a: Vector, b: Vector): Vector => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const dot = (a: Vector, b: Vector): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const scaled = (a: Vector, by: number): Vector => [a[0] * by, a[1] * by, a[2] * by];
export const unit = (a: Vector): Vector => scaled(a, 1 / Math.sqrt(dot(a, a)));
export const vectorAt = (values: Float64Array, at: number): Vector => [values[at], values[at + 1], values[at + 2]];

/** Appends a record. `radiusM` is that of the sphere that positions lie on, and infinite for a plane. */
export function addSegment(records: number[], from: End, to: End, course: Course, radiusM: number): void {
  const chord = minus(to.position, from.position);
  const lengthM = Math.sqrt(dot(chord, chord));
  if (lengthM === 0) return;
  const along = scaled(chord, 1 / lengthM);
  const up = radiusM < Infinity ? from.position : [0, 0, 1];
  const across = unit([
    up[1] * along[2] - up[2] * along[1],
    up[2] * along[0] - up[0] * along[2],
    up[0] * along[1] - up[1] * along[0],
  ]);
  const slopeOf = ({ heading = along }: End) =>
    clamp(dot(heading, across) / Math.max(dot(heading, along), 1e-9), -MOST_HEADING, MOST_HEADING);
  const roomOf = ({ halfWidthM, reachM }: End) => floodplainM(halfWidthM, reachM) - MOST_STRETCH * halfWidthM;
  const [leaving, arriving] = [slopeOf(from), slopeOf(to)];
  const meanders = Math.min(2 ** 24, Math.round((2 * lengthM) / (HALF_WAVE * (from.halfWidthM + to.halfWidthM))));
  const swingM =
    meanders < 2 ? 0 : course.meander * Math.min((MOST_SWING * lengthM) / meanders, roomOf(from), roomOf(to));
  const bending = course.meander * MOST_BENDING;
  // The curve strays at most 4/27 of each end's slope, and all the bends together less than twice the first.
  const strayM = lengthM * (0.15 * (Math.abs(leaving) + Math.abs(arriving)) + (meanders < 4 ? 0 : bending));
  const boundM = Math.max(from.reachM, to.reachM) + strayM;
  records.push(from.position[0], from.position[1], from.position[2], along[0], along[1], along[2]);
  records.push(across[0], across[1], across[2], lengthM, boundM, from.reachM, to.reachM, from.floorM, to.floorM);
  records.push(from.halfWidthM, to.halfWidthM, from.depthM, to.depthM);
  records.push(floodplainM(from.halfWidthM, from.reachM), floodplainM(to.halfWidthM, to.reachM), leaving, arriving);
  records.push(course.hash, bending, meanders, swingM, course.sag, course.haste ?? 1, course.areaM2);
}

/** One of a record's pairs, a share t of the way downstream. */
export const between = (records: Float64Array, at: number, t: number): number =>
  records[at] + t * (records[at + 1] - records[at]);

export function floorAt(records: Float64Array, at: number, t: number): number {
  const endM = records[at + FLOOR + 1];
  const fallen = Math.min(1, t * records[at + HASTE]);
  return endM + (records[at + FLOOR] - endM) * (1 - fallen) * (1 - records[at + SAG] * fallen);
}

/** The distance in space from a point to a chord, squared. */
export function chordSquare(records: Float64Array, at: number, x: number, y: number, z: number): number {
  const dx = x - records[at + START];
  const dy = y - records[at + START + 1];
  const dz = z - records[at + START + 2];
  const alongM = dx * records[at + ALONG] + dy * records[at + ALONG + 1] + dz * records[at + ALONG + 2];
  const heldM = clamp(alongM, 0, records[at + LENGTH]);
  return dx * dx + dy * dy + dz * dz - heldM * (2 * alongM - heldM);
}

/** The map position of the channel's middle, a share t of the way downstream. */
export function channelAt(
  records: Float64Array,
  at: number,
  t: number,
  { scratch, meanRadiusM: radiusM }: Body,
): Vector {
  const { top } = scratch;
  const [alongM, acrossM] = [
    t * records[at + LENGTH],
    scratch.kernels.channelOffset(scratch.addressOf(records.subarray(at, at + SEGMENT)), t),
  ];
  scratch.top = top;
  const part = (axis: number) =>
    records[at + START + axis] + alongM * records[at + ALONG + axis] + acrossM * records[at + ACROSS + axis];
  const point: Vector = [part(0), part(1), part(2)];
  if (radiusM === Infinity) return point;
  // Up to the sphere, along the one direction that neither of the record's own measures.
  const [along, across] = [vectorAt(records, at + ALONG), vectorAt(records, at + ACROSS)];
  const up = minus(minus(point, scaled(along, dot(point, along))), scaled(across, dot(point, across)));
  const square = dot(up, up);
  return minus(point, scaled(up, 1 - Math.sqrt((radiusM * radiusM - dot(point, point) + square) / square)));
}

/** The number of straight steps that trace a segment's channel to within about a sample. */
export const stepsToTrace = (records: Float64Array, at: number, spacingM: number): number =>
  Math.ceil(Math.min(records[at + LENGTH] / spacingM, 4 * Math.max(1, records[at + MEANDERS])));
