/** What a bake says of itself, as meta.json holds it. Nothing in it depends on the machine, the time or the threads. */

import type { CoastReport } from '../../processes/coast/index.ts';
import { BUDGET_YR } from '../../processes/sediment/budget.ts';
import {
  type LandStatistics,
  poolStatistics,
  shareGentlerThan,
  slopeQuantileDeg,
  summariseLand,
} from '../../processes/statistics/sums.ts';
import type { KeyEntry } from '../maps/image.ts';
import { type Method, regionCost } from '../plan/estimate.ts';
import type { Plan } from '../plan/planner.ts';
import { faultRows, paintingReport, regionRow, worldPx } from '../plan/report.ts';
import type { SketchedPlan } from '../sketch/sketch.ts';
import type { HeightExtent } from './heights.ts';
import type { SolvedRegion } from './regions.ts';
import type { Solved } from './solve.ts';
import { BAKE_FORMAT_VERSION } from './version.ts';

/** Whether the manifest fixes a range that the ground does not fit. */
export const isClipped = ({ isRangeFixed }: Plan, extent: HeightExtent | null): boolean =>
  isRangeFixed && extent !== null && extent.clippedShare > 0;

export interface MapKey {
  readonly file: string;
  readonly key: readonly KeyEntry[];
}

export interface Outcome {
  /** In order of id. */
  readonly solved: readonly SolvedRegion[];
  readonly cancelled: boolean;
  readonly coast: CoastReport | null;
  readonly budget?: Solved['budget'];
  readonly extent: HeightExtent | null;
  readonly rampTopM: number | null;
  readonly maps: readonly MapKey[];
}

/** JSON has no NaN. */
const known = (value: number): number | null => (Number.isFinite(value) ? value : null);

function groundOf(parts: LandStatistics[]) {
  const sums = poolStatistics(parts);
  const summary = summariseLand(sums);
  return {
    cells: sums.cells,
    lowest_m: known(sums.lowestM),
    highest_m: known(sums.highestM),
    mean_height_m: known(summary.meanHeightM),
    median_slope_deg: known(summary.medianSlopeDeg),
    p90_slope_deg: known(slopeQuantileDeg(sums, 0.9)),
    share_under_15_deg: known(shareGentlerThan(sums, 15)),
    share_under_30_deg: known(shareGentlerThan(sums, 30)),
    share_over_50_deg: known(1 - shareGentlerThan(sums, 50)),
    concavity: known(summary.concavity),
    concavity_r2: known(summary.concavityR2),
    hack_exponent: known(summary.hackExponent),
    hypsometric_integral: known(summary.hypsometricIntegral),
    drainage_density_per_km: known(summary.drainageDensityPerKm),
    axis_share: known(summary.axisShare),
  };
}

const coastOf = (coast: CoastReport) => ({
  shoreline_km: coast.shorelineKm,
  sea_share: coast.seaShare,
  shelf_share: coast.shelfShare,
  planed_km2: coast.planedKm2,
  cut_m3: coast.cutM3,
  river_mouths: coast.riverMouths,
  river_m3: coast.riverM3,
  laid_m3: coast.laidM3,
  unplaced_m3: coast.unplacedM3,
  unplaced_share: coast.unplacedShare,
  beach_km2: coast.beachKm2,
});

/** eroded + sea_cliffs = on_land + inshore + carried_away. */
const sedimentOf = ({ erodedM3, heldM3 }: NonNullable<Solved['budget']>, coast: CoastReport | null) => ({
  years: BUDGET_YR,
  eroded_m3: erodedM3,
  sea_cliffs_m3: coast?.cutM3 ?? 0,
  on_land_m3: heldM3,
  inshore_m3: coast?.laidM3 ?? 0,
  carried_away_m3: erodedM3 - heldM3 - (coast ? coast.riverM3 - coast.unplacedM3 : 0),
});

export function bakeMeta(
  plan: SketchedPlan,
  method: Method,
  { solved, cancelled, coast, budget, extent, rampTopM, maps }: Outcome,
) {
  const { manifest, legend, shape, palette } = plan;
  const { grid, solver, steps } = method;
  const byId = new Map(solved.map((region) => [region.id, region]));
  const landPxOf = (regions: readonly { id: number }[]) =>
    regions.reduce((sum, { id }) => sum + shape.regions[id].landPx, 0);
  const isPartial = solved.length < shape.regions.length;
  const rangeM = extent && !plan.isRangeFixed ? extent.rangeM : manifest.planet.elevation_range_m;
  return {
    format_version: BAKE_FORMAT_VERSION,
    status: cancelled ? 'cancelled' : isClipped(plan, extent) ? 'clipped' : isPartial ? 'partial' : 'complete',
    partial: isPartial || cancelled,
    solved_share_of_land: landPxOf(solved) / landPxOf(shape.regions),
    seed: manifest.seed,
    solver,
    steps,
    draft: grid.coarsening > 1,
    grid: {
      width: grid.width,
      height: grid.height,
      cell_m: grid.cellM,
      coarsening: grid.coarsening,
      shape: grid.shape,
    },
    ...paintingReport(plan),
    field: extent && {
      lowest_m: extent.lowestM,
      highest_m: extent.highestM,
      land_share: landPxOf(shape.regions) / worldPx(shape),
      clipped_share: plan.isRangeFixed ? extent.clippedShare : 0,
      png_range_m: extent.rangeM,
    },
    ground: groundOf(solved.flatMap(({ statistics }) => [...statistics.values()])),
    by_class: plan.sketch.legend.classes.flatMap(({ name, uplift_mm_yr }, index) => {
      const parts = solved.flatMap(({ statistics }) => statistics.get(index) ?? []);
      return parts.length > 0 ? { name, uplift_mm_yr, ...groundOf(parts) } : [];
    }),
    coast: coast && coastOf(coast),
    sediment: budget ? sedimentOf(budget, coast) : null,
    preview:
      rampTopM === null
        ? null
        : { top_m: rampTopM, percentile: palette.land_top_m > 0 ? null : palette.land_top_percentile },
    maps,
    regions: shape.regions.map((region) => {
      const result = byId.get(region.id);
      const ground = result ? groundOf([...result.statistics.values()]) : null;
      return {
        ...regionRow(plan, regionCost(plan, region, method)),
        solved: result !== undefined,
        held_to_repose_share: result?.heldShare ?? 0,
        ground,
      };
    }),
    faults: faultRows(plan),
    manifest: { ...manifest, planet: { ...manifest.planet, elevation_range_m: rangeM } },
    legend,
  };
}

export type BakeMeta = ReturnType<typeof bakeMeta>;
