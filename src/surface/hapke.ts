/** Hapke's (1984, 1993, 2002) reflectance of a rough, particulate surface, without the opposition surge. */
import { clamp, RADIANS_PER_DEGREE } from '../core/math/curves.ts';

export interface HapkeParameters {
  /** Single-scattering albedo, w. */
  readonly albedo: number;
  readonly b: number;
  /** The weight of the backward lobe, from 0 to 1. */
  readonly c: number;
  /** Mean slope, in degrees. */
  readonly roughness: number;
}

/** The share of diffuse light that the surface returns: r₀ = (1 − γ) / (1 + γ), with γ = √(1 − w). */
export const diffusiveReflectance = (albedo: number): number => 2 / (1 + Math.sqrt(1 - albedo)) - 1;

/** H(x) ≈ 1 / (1 − w x [r₀ + ½ (1 − 2 r₀ x) ln((1 + x) / x)]) */
function multipleScattering(albedo: number, x: number): number {
  const diffusive = diffusiveReflectance(albedo);
  return 1 / (1 - albedo * x * (diffusive + (0.5 - diffusive * x) * Math.log((1 + x) / x)));
}

/** Two Henyey-Greenstein lobes. */
function phaseFunction(b: number, c: number, cosPhase: number): number {
  // With b = 1 a lobe is a spike of no width.
  const backward = Math.max(1e-12, 1 - 2 * b * cosPhase + b * b);
  const forward = Math.max(1e-12, 1 + 2 * b * cosPhase + b * b);
  return (1 - b * b) * (c / (backward * Math.sqrt(backward)) + (1 - c) / (forward * Math.sqrt(forward)));
}

/** I/F = (w / 4) μᵢ / (μᵢ + μₑ) [P(g) + H(μᵢ) H(μₑ) − 1], which is the same with the two swapped but for the first μᵢ. */
function smoothFactor({ albedo, b, c }: HapkeParameters, incident: number, emitted: number, cosPhase: number): number {
  const multiple = multipleScattering(albedo, incident) * multipleScattering(albedo, emitted) - 1;
  return ((albedo / 4) * incident * (phaseFunction(b, c, cosPhase) + multiple)) / (incident + emitted);
}

/** The radiance factor I/F, from the cosines of the incidence, emission and phase angles. */
export function radianceFactor(surface: HapkeParameters, cosIncidence: number, cosEmission: number, cosPhase: number) {
  if (!(cosIncidence > 0)) return 0;
  const cosI = Math.min(1, cosIncidence);
  const cosE = clamp(cosEmission, 1e-6, 1);
  if (surface.roughness === 0) return smoothFactor(surface, cosI, cosE, cosPhase);

  // Roughness tilts the lit and seen facets, which changes both cosines. "High" is whichever is nearer the zenith.
  const tan = Math.tan(surface.roughness * RADIANS_PER_DEGREE);
  const meanCos = 1 / Math.sqrt(1 + Math.PI * tan * tan);
  const cosHigh = Math.max(cosI, cosE);
  const cosLow = Math.min(cosI, cosE);
  const sinHigh = Math.sqrt(1 - cosHigh * cosHigh);
  const sinLow = Math.sqrt(1 - cosLow * cosLow);
  const cosAzimuth = sinHigh > 0 ? clamp((cosPhase - cosI * cosE) / (sinHigh * sinLow), -1, 1) : 1;
  const clearHigh = cosHigh / (tan * sinHigh);
  const clearLow = cosLow / (tan * sinLow);
  const firstHigh = Math.exp((-2 * clearHigh) / Math.PI);
  const firstLow = Math.exp((-2 * clearLow) / Math.PI);
  const secondHigh = Math.exp((-clearHigh * clearHigh) / Math.PI);
  const secondLow = Math.exp((-clearLow * clearLow) / Math.PI);
  const halfSine2 = (1 - cosAzimuth) / 2;
  const divisor = 2 - firstLow - (Math.acos(cosAzimuth) / Math.PI) * firstHigh;
  const tiltedHigh =
    meanCos * (cosHigh + (tan * sinHigh * (cosAzimuth * secondLow + halfSine2 * secondHigh)) / divisor);
  const tiltedLow = meanCos * (cosLow + (tan * sinLow * (secondLow - halfSine2 * secondHigh)) / divisor);
  const aloneHigh = meanCos * (cosHigh + (tan * sinHigh * secondHigh) / (2 - firstHigh));
  const aloneLow = meanCos * (cosLow + (tan * sinLow * secondLow) / (2 - firstLow));
  const overlap = Math.exp(-2 * Math.sqrt(halfSine2 / (1 - halfSine2)));
  const incident = cosI >= cosE ? tiltedHigh : tiltedLow;
  const emitted = cosI >= cosE ? tiltedLow : tiltedHigh;
  const hidden = 1 - overlap + (overlap * meanCos * cosHigh) / aloneHigh;
  const shadowing = (emitted * cosI * meanCos) / (aloneHigh * aloneLow * hidden);
  return smoothFactor(surface, incident, emitted, cosPhase) * shadowing;
}
