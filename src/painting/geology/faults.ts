/** Where faults run. A fault is a step in uplift rate across a line; fault-uplift.ts gives its shape. */
import { formatNumber, refuse } from '../../core/input/errors.ts';
import { lerp } from '../../core/math/curves.ts';
import { mix, stream, uniform } from '../../core/math/hash.ts';
import { CylinderPoints, unitNoise } from '../../processes/cylinder-noise.ts';
import type { Legend, PaintedClass } from '../settings/legend.ts';
import type { Manifest } from '../settings/manifest.ts';
import type { WorldShape } from '../shape/shape.ts';
import { EVEN_STEPS } from './ranked-noise.ts';

/** One unbroken trace. Positions are metres east of the seam and south of the top row. */
export interface Segment {
  readonly x: number;
  readonly y: number;
  /** A unit vector along the trace. The raised side is on its right hand, seen from above. */
  readonly alongX: number;
  readonly alongY: number;
  readonly halfLengthM: number;
  /** How far its ends curve to the raised side. */
  readonly bowM: number;
  readonly throwM: number;
}

export interface Fault {
  readonly classIndex: number;
  readonly lengthM: number;
  readonly throwM: number;
  readonly segments: readonly Segment[];
}

/** A longer fault steps sideways, as two or three overlapping segments. */
const LONGEST_UNBROKEN_M = 12_000;
const OVERLAP = 0.35;
const SIDESTEP = 0.05;
const STRIKE_SCATTER_RAD = 0.2;
const MAX_FAULTS_ON_PLANET = 1_000_000;
const MAX_FAULTS_OF_CLASS = 20_000;

export function placeFaults(shape: WorldShape, { classes }: Legend, { seed, planet }: Manifest): Fault[] {
  const { width, height, pixelM } = shape;
  const grain = ['cos', 'sin'].map((part) =>
    unitNoise(seed, `grain ${part}`, (planet.fault_grain_km * 1000) / pixelM, 1),
  );
  const points = new CylinderPoints(width, 1);
  /** A strike has no front or back, so the noise gives twice its angle. */
  const strikeAt = (x: number, y: number) => {
    points.count = 0;
    points.add(x, y);
    return Math.atan2(points.read(grain[1])[0], points.read(grain[0])[0]) / 2;
  };

  return classes.flatMap(({ faults }, classIndex) => {
    if (!faults) return [];
    // Places are drawn over the whole planet and kept where the class is, so repainting one range moves no other's.
    const perPixel = (faults.per_1000km2 * pixelM ** 2) / 1e9;
    const candidates = perPixel * width * height;
    const most = Math.min(
      MAX_FAULTS_ON_PLANET / candidates,
      MAX_FAULTS_OF_CLASS / (perPixel * shape.classPixels[classIndex]),
    );
    if (most < 1) {
      const reason = `gives too many faults for a world of this size; the most is ${formatNumber(most * faults.per_1000km2)}`;
      refuse(['classes', classIndex, 'faults', 'per_1000km2'], reason);
    }
    const hash = stream(seed, 'faults');
    const placed: Fault[] = [];
    for (let i = 0; i < candidates - uniform(hash); i++) {
      const x = ((uniform(mix(hash, -1)) + i * EVEN_STEPS[0]) % 1) * width;
      const y = ((uniform(mix(hash, -2)) + i * EVEN_STEPS[1]) % 1) * height;
      if (shape.classes[Math.floor(y) * width + Math.floor(x)] !== classIndex) continue;
      placed.push({ classIndex, ...drawFault(mix(hash, i), faults, x * pixelM, y * pixelM, strikeAt(x, y)) });
    }
    return placed;
  });
}

function drawFault(hash: number, ranges: NonNullable<PaintedClass['faults']>, x: number, y: number, strike: number) {
  const draw = (attribute: number) => uniform(mix(hash, attribute));
  const lengthM = 1000 * lerp(ranges.length_km[0], ranges.length_km[1], draw(0));
  const throwM = lerp(ranges.throw_m[0], ranges.throw_m[1], draw(1));
  const heading = strike + STRIKE_SCATTER_RAD * (2 * draw(2) - 1) + (draw(3) < 0.5 ? 0 : Math.PI);
  const [alongX, alongY] = [Math.cos(heading), Math.sin(heading)];
  const count = lengthM <= LONGEST_UNBROKEN_M ? 1 : draw(4) < 0.5 ? 2 : 3;
  const segmentM = lengthM / (count - (count - 1) * OVERLAP);
  const segments = Array.from({ length: count }, (_, index): Segment => {
    const place = index - (count - 1) / 2;
    const along = place * segmentM * (1 - OVERLAP);
    const aside = place * SIDESTEP * lengthM * (draw(5) < 0.5 ? 1 : -1);
    return {
      x: x + along * alongX - aside * alongY,
      y: y + along * alongY + aside * alongX,
      alongX,
      alongY,
      halfLengthM: segmentM / 2,
      bowM: 0.06 * segmentM * (2 * draw(6 + index) - 1),
      throwM,
    };
  });
  return { lengthM, throwM, segments };
}

/** Points along a segment, end to end, in metres. Across the seam x runs outside the circumference. */
export function traceOf({ x, y, alongX, alongY, halfLengthM, bowM }: Segment, count: number): [number, number][] {
  return Array.from({ length: count }, (_, index) => {
    const t = (2 * index) / (count - 1) - 1;
    const [along, aside] = [t * halfLengthM, bowM * t * t];
    return [x + along * alongX - aside * alongY, y + along * alongY + aside * alongX];
  });
}
