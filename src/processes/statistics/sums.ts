// Measures of a landscape, kept as sums so that those of separate regions add up to those of the whole.
export const SLOPE_BINS_A_DEGREE = 50;
export const SLOPE_BINS = 90 * SLOPE_BINS_A_DEGREE + 1;
export const AXIS_TOLERANCE_DEG = 5;
/** Below this many drained cells the ground is hillside, which follows neither Flint's law nor Hack's. */
export const CHANNEL_CELLS = 1000;

/** Sums for a least-squares line: count, x, y, xx, xy, yy. */
type LineSums = Float64Array;

/** Plain data, which can cross between threads. */
export interface LandStatistics {
  cells: number;
  areaM2: number;
  volumeM3: number;
  lowestM: number;
  highestM: number;
  /** Cells by the angle of their gradient. It may end at the steepest. */
  slopeHistogram: Uint32Array;
  /** Cells whose gradient points within 5° of a grid axis. */
  axisCells: number;
  channelLengthM: number;
  /** Over channels: log slope, and log length of the longest stream, against log area. */
  slopeArea: LineSums;
  lengthArea: LineSums;
}

export const emptyStatistics = (slopeHistogram = new Uint32Array(SLOPE_BINS)): LandStatistics => ({
  cells: 0,
  areaM2: 0,
  volumeM3: 0,
  lowestM: Infinity,
  highestM: -Infinity,
  slopeHistogram,
  axisCells: 0,
  channelLengthM: 0,
  slopeArea: new Float64Array(6),
  lengthArea: new Float64Array(6),
});

export function addPoint(sums: LineSums, x: number, y: number): void {
  sums[0]++;
  sums[1] += x;
  sums[2] += y;
  sums[3] += x * x;
  sums[4] += x * y;
  sums[5] += y * y;
}

export function fitLine([count, x, y, xx, xy, yy]: LineSums): { slope: number; r2: number } {
  const covariance = count * xy - x * y;
  const slope = covariance / (count * xx - x * x);
  return { slope, r2: (slope * covariance) / (count * yy - y * y) };
}

function addCounts(counts: Uint32Array, more: Uint32Array): void {
  for (let bin = 0; bin < more.length; bin++) counts[bin] += more[bin];
}

export function poolStatistics(parts: LandStatistics[]): LandStatistics {
  const total = emptyStatistics();
  for (const part of parts) {
    for (const key of ['cells', 'areaM2', 'volumeM3', 'axisCells', 'channelLengthM'] as const) total[key] += part[key];
    addCounts(total.slopeHistogram, part.slopeHistogram);
    for (const key of ['slopeArea', 'lengthArea'] as const) {
      const [sums, more] = [total[key], part[key]];
      for (let i = 0; i < sums.length; i++) sums[i] += more[i];
    }
    total.lowestM = Math.min(total.lowestM, part.lowestM);
    total.highestM = Math.max(total.highestM, part.highestM);
  }
  return total;
}

/** The angle that `share` of the land is gentler than. */
export function slopeQuantileDeg({ slopeHistogram, cells }: LandStatistics, share: number): number {
  let remaining = share * cells;
  for (const [bin, count] of slopeHistogram.entries()) {
    if (count > 0 && remaining <= count) return (bin + remaining / count) / SLOPE_BINS_A_DEGREE;
    remaining -= count;
  }
  return Number.NaN;
}

export const shareGentlerThan = ({ slopeHistogram, cells }: LandStatistics, angleDeg: number): number =>
  slopeHistogram.subarray(0, Math.round(angleDeg * SLOPE_BINS_A_DEGREE)).reduce((sum, count) => sum + count, 0) / cells;

/** The figures to report. One is NaN where there is no land, or no channel, to take it from. */
export function summariseLand(sums: LandStatistics) {
  const meanHeightM = sums.volumeM3 / sums.areaM2;
  const flint = fitLine(sums.slopeArea);
  return {
    meanHeightM,
    reliefM: sums.highestM - sums.lowestM,
    /** (mean − lowest) / (highest − lowest) (Strahler 1952). */
    hypsometricIntegral: (meanHeightM - sums.lowestM) / (sums.highestM - sums.lowestM),
    medianSlopeDeg: slopeQuantileDeg(sums, 0.5),
    /** θ in S ∝ A^−θ (Flint 1974), and the share of variance that the fit explains. */
    concavity: -flint.slope,
    concavityR2: flint.r2,
    /** h in L ∝ A^h (Hack 1957). */
    hackExponent: fitLine(sums.lengthArea).slope,
    /** 1 where the grid's axes are no more favoured than any other direction. */
    axisShare: sums.axisCells / sums.cells / (AXIS_TOLERANCE_DEG / 45),
    drainageDensityPerKm: (1000 * sums.channelLengthM) / sums.areaM2,
  };
}
