import { byteLengthOf, Cache } from '../../../core/cache.ts';
import { clamp, lerp, RADIANS_PER_DEGREE, smoothstep, wrap } from '../../../core/math/curves.ts';
import type { Frame } from '../../../terrain/bodies/body.ts';
import type { Ground } from '../../../terrain/ground.ts';
import type { Stamp } from '../stamp.ts';
import type { ShadowConfig } from './zone-schema.ts';

/** Directions that are followed together. */
const SECTOR = 8;

/** The jet from an impact hugs the ground outward from the rim, but can sink only so steeply behind a rise. */
export class JetShadows {
  private readonly sectors = new Cache<string, Float32Array>(byteLengthOf);

  constructor(
    private readonly config: ShadowConfig,
    private readonly ground: Ground,
  ) {}

  /** Writes how much of the jet reaches each sample gathered about a crater. */
  measure(stamp: Stamp, radiusM: number, reachM: number, out: Float64Array): void {
    const { azimuths, radial_samples: length, depth } = this.config;
    const { frame, easts, norths, distances } = stamp;
    const stepM = (reachM - radiusM) / (length - 1);
    const known: Float32Array[] = [];
    const sectorAt = (index: number) => {
      const key = `${frame.x} ${frame.y} ${radiusM} ${reachM} ${index}`;
      return this.sectors.get(key) ?? this.sectors.set(key, this.follow(frame, index * SECTOR, radiusM, stepM));
    };
    for (let i = 0; i < stamp.count; i++) {
      const turn = wrap(Math.atan2(norths[i], easts[i]) / (2 * Math.PI), 1) * azimuths;
      const index = Math.floor(turn / SECTOR);
      known[index] ??= sectorAt(index);
      const gaps = known[index];
      const steps = clamp((distances[i] - radiusM) / stepM, 0, length - 1);
      const step = Math.min(Math.floor(steps), length - 2);
      const at = (Math.floor(turn) - index * SECTOR) * length + step;
      const gapM = lerp(
        lerp(gaps[at], gaps[at + 1], steps - step),
        lerp(gaps[at + length], gaps[at + length + 1], steps - step),
        turn % 1,
      );
      out[i] = 1 - smoothstep(gapM / depth);
    }
  }

  /** The jet's height above the ground along one sector's directions, both of its edges included. */
  private follow(frame: Frame, first: number, radiusM: number, stepM: number): Float32Array {
    const { azimuths, radial_samples: length, jet_angle_degrees } = this.config;
    const [x, y] = [new Float64Array((SECTOR + 1) * length), new Float64Array((SECTOR + 1) * length)];
    const moved = new Float64Array(2);
    for (let at = 0; at < x.length; at++) {
      const azimuth = (2 * Math.PI * (first + Math.floor(at / length))) / azimuths;
      const rangeM = radiusM + (at % length) * stepM;
      this.ground.body.move(frame, rangeM * Math.cos(azimuth), rangeM * Math.sin(azimuth), moved);
      x[at] = moved[0];
      y[at] = moved[1];
    }
    const heightsM = this.ground.heightsAt({ x, y }, stepM);
    const dropM = stepM * Math.tan(jet_angle_degrees * RADIANS_PER_DEGREE);
    let jetM = 0;
    return Float32Array.from(heightsM, (heightM, at) => {
      jetM = at % length === 0 ? -Infinity : jetM - dropM;
      if (heightM > jetM) jetM = heightM;
      return jetM - heightM || 0;
    });
  }
}
