/** The legend's numbers, applied to the fabric: how fast each node rises and how easily it erodes. */
import { clamp, lerp, smoothstep } from '../../core/math/curves.ts';
import { type Legend, NO_CLASS, type PaintedClass } from '../settings/legend.ts';
import type { Manifest } from '../settings/manifest.ts';
import { reposeUplift } from './angles.ts';
import { type Fabric, TAPS } from './fabric.ts';
import { faultThrows } from './fault-uplift.ts';
import type { Fault } from './faults.ts';

export interface Rates {
  readonly upliftMmYr: Float32Array;
  readonly kMult: Float32Array;
  /** 1 where faults asked for ground steeper than stands, and were held back. */
  readonly held: Uint8Array;
}

/** How far the swell moves the floor of a plain, as a share of it. */
const SWELL = 0.35;
/** The share of a rock type's band over which it grades into the next. */
const ROCK_GRADE = 0.3;
/** The low side of a fault keeps at least this share of its uplift: sinking land would only fill with sediment. */
const LEAST_KEPT = 0.3;

/** A class's uplift, given a node's rank on the upland pattern, its swell and its distance from the sea. */
function upliftOf({ uplift_mm_yr, massif, coastal_plain_km, coastal_floor_mm_yr }: PaintedClass) {
  const full = uplift_mm_yr ?? 0;
  const plainM = (coastal_plain_km ?? 0) * 1000;
  const atShore = coastal_floor_mm_yr ?? 0;
  return (rank: number, swell: number, inlandM: number): number => {
    let rate = full;
    if (massif) {
      const floor = Math.min(full, (massif.floor_mm_yr ?? full / 8) * (1 + SWELL * swell));
      // Halfway up at rank 1 − fraction, so that exactly that share of the planet is above the midpoint.
      rate = massif.fraction > 0 ? lerp(floor, full, smoothstep((rank - 1) / massif.fraction + 1.5)) : floor;
    }
    return inlandM < plainM && rate > atShore ? lerp(atShore, rate, smoothstep(inlandM / plainM)) : rate;
  };
}

/** Rock types take equal bands of rank, graded into each other by rank alone: a blur would depend on a region's box. */
function rockMultiplier(multipliers: number[], rank: number): number {
  const place = rank * multipliers.length;
  const border = Math.round(place);
  const below = multipliers[clamp(border - 1, 0, multipliers.length - 1)];
  const above = multipliers[Math.min(border, multipliers.length - 1)];
  return lerp(below, above, smoothstep((place - border) / ROCK_GRADE + 0.5));
}

export function ratesOf(fabric: Fabric, { classes }: Legend, manifest: Manifest, faults: readonly Fault[]): Rates {
  const { home, taps, massif, rock, swell, inlandM } = fabric;
  const { fluvial, lithology } = manifest.pipeline;
  const multipliers = manifest.planet.lithology_wavelength_km > 0 ? lithology.k_multipliers : [1];
  const uplifts = classes.map(upliftOf);
  const throwsM = faultThrows(faults, fabric);
  const mmYrPerM = 1000 / (fluvial.steps * fluvial.dt_yr);
  const atRepose = reposeUplift(manifest);
  const upliftMmYr = new Float32Array(home.length);
  const kMult = new Float32Array(home.length);
  const held = new Uint8Array(home.length);

  for (let node = 0; node < home.length; node++) {
    if (home[node] === NO_CLASS) continue;
    // Erodibility is not blended, so that a thin line of soft rock can still guide a river.
    const { k_mult, lithology_mix } = classes[home[node]];
    kMult[node] = (k_mult ?? 1) * lerp(1, rockMultiplier(multipliers, rock[node]), lithology_mix ?? 1);

    let painted = 0;
    for (let tap = node * TAPS, last = NO_CLASS, rate = 0; tap < (node + 1) * TAPS; tap++) {
      if (taps[tap] !== last) rate = uplifts[taps[tap]](massif[node], swell[node], inlandM[node]);
      last = taps[tap];
      painted += rate / TAPS;
    }
    // A class with a height to keep to is not lifted by its neighbours, even where their borders wander into it.
    const own = fabric.painted[node];
    if (classes[own].peak_m !== null)
      painted = Math.min(painted, uplifts[own](massif[node], swell[node], inlandM[node]));
    const faulted = Math.max(painted + throwsM[node] * mmYrPerM, LEAST_KEPT * painted);
    const ceiling = Math.max(painted, atRepose * kMult[node]);
    upliftMmYr[node] = Math.min(faulted, ceiling);
    if (faulted > ceiling) held[node] = 1;
  }
  return { upliftMmYr, kMult, held };
}
