/** What a plan says, as plan.json holds it. */
import { unresolvedOver } from '../../processes/erosion/index.ts';
import { rowWidth } from '../../processes/land.ts';
import { anglesOf } from '../geology/angles.ts';
import type { Fabric } from '../geology/fabric.ts';
import { traceOf } from '../geology/faults.ts';
import { overlaySummary } from '../overlay/record.ts';
import { HEIGHTMAP_ADVICE } from '../picture/grey-relief.ts';
import { isLand } from '../settings/legend.ts';
import { coarsened } from '../shape/grid.ts';
import type { RatedPlan } from '../sketch/sketch.ts';
import { bakeCost, type RegionCost, regionCost } from './estimate.ts';
import type { Plan } from './planner.ts';

const FORMAT_VERSION = 1;
/** Estimates are for the reference machine, so that a plan reads the same everywhere. */
const REFERENCE_CORES = 2;
const TRACE_POINTS = 9;

const areaKm2 = ({ shape }: Plan, pixels: number): number => (pixels * shape.pixelM ** 2) / 1e6;

export const worldPx = ({ classPixels }: Plan['shape']): number => classPixels.reduce((sum, pixels) => sum + pixels);

/** The mean and the highest ground that a bake will give each class. Null for one that is too small to tell. */
function predictedHeights({ legend, sketch }: RatedPlan) {
  if (!('outline' in sketch)) return legend.classes.map(() => ({ mean_m: null, highest_m: null }));
  const { outline, painted, setting, targetM } = sketch;
  const sums = legend.classes.map(() => ({ weight: 0, sumM: 0, highestM: 0 }));
  const liftsM = unresolvedOver(setting, outline.grid.cellM).values;
  for (const [node, solvedM] of outline.heightsM.entries()) {
    const { peak_m, beds, crater } = legend.classes[painted[node]];
    const heightM = Math.min(
      targetM?.values[node] ?? solvedM + liftsM[node],
      beds?.plateau ? (peak_m as number) : Infinity,
    );
    const own = sums[painted[node]];
    const weight = solvedM > 0 ? rowWidth(outline.grid, Math.floor(node / outline.grid.width)) : 0;
    own.weight += weight;
    own.sumM += weight * heightM;
    if (weight > 0) own.highestM = Math.max(own.highestM, crater?.rim_m ?? heightM);
  }
  return legend.classes.map(({ peak_m, level_m, volcano, crater }, index) => {
    const { weight, sumM, highestM } = sums[index];
    const isBuilt = volcano !== null || crater !== null;
    return {
      mean_m: level_m ?? (weight > 0 && !isBuilt ? Math.round(sumM / weight) : null),
      highest_m: peak_m ?? level_m ?? (weight > 0 ? Math.round(highestM) : null),
    };
  });
}

function classRows(plan: RatedPlan) {
  const { manifest, shape, grid, sketch } = plan;
  const heights = predictedHeights(plan);
  return sketch.legend.classes.flatMap((each, index) => {
    if (each.stroke) return [];
    const { name, uplift_mm_yr, k_mult, depth_m, massif, peak_m, repose_deg, lake } = each;
    const share = shape.classPixels[index] / worldPx(shape);
    const floorMmYr = massif?.floor_mm_yr ?? (uplift_mm_yr ?? 0) / 8;
    const anglesAt = (upliftMmYr: number) => anglesOf(upliftMmYr, k_mult ?? 1, manifest, repose_deg);
    return {
      name,
      share,
      cells: Math.round(share * grid.width * grid.height),
      peak_m,
      ...heights[index],
      uplift_mm_yr: lake ? null : uplift_mm_yr,
      k_mult,
      depth_m,
      ...(uplift_mm_yr === null || lake
        ? { divide_deg: null, typical_deg: null, reads_as: lake ? 'lake' : 'sea', past_repose: false }
        : anglesAt(uplift_mm_yr)),
      massif: massif && { ...massif, floor_mm_yr: floorMmYr, ...anglesAt(floorMmYr) },
    };
  });
}

export function regionRow(plan: Plan, { region, box, landCells }: RegionCost) {
  return {
    id: region.id,
    landmasses: region.landmasses,
    main_class: plan.legend.classes[region.mainClass].name,
    land_km2: areaKm2(plan, region.landPx),
    land_cells: landCells,
    box: { column: box.column, row: box.row, width: box.width, height: box.height },
    rings_planet: box.wrapsX,
  };
}

/** Positions are in metres east of the seam and south of the top row. */
export const faultRows = ({ faults, legend }: Plan) =>
  faults.map(({ classIndex, lengthM, throwM, segments }) => ({
    class: legend.classes[classIndex].name,
    length_km: Math.round(lengthM) / 1000,
    throw_m: Math.round(10 * throwM) / 10,
    segments: segments.map((segment) => ({
      raised_side_azimuth_deg: Math.round(360 + (Math.atan2(-segment.alongY, -segment.alongX) * 180) / Math.PI) % 360,
      trace_m: traceOf(segment, TRACE_POINTS).map((point) => point.map(Math.round)),
    })),
  }));

function rockRows({ manifest: { planet, pipeline }, shape }: Plan, { rock, inlandM }: Fabric) {
  if (planet.lithology_wavelength_km === 0) return [];
  const { k_multipliers: multipliers, types } = pipeline.lithology;
  const nodes = new Float64Array(types);
  for (let node = 0; node < rock.length; node++) {
    if (inlandM[node] > shape.pixelM / 2) nodes[Math.min(types - 1, Math.floor(rock[node] * types))]++;
  }
  const total = nodes.reduce((sum, count) => sum + count) || 1;
  return multipliers.map((k_multiplier, type) => ({ type, k_multiplier, share_of_land: nodes[type] / total }));
}

/** The part that a bake's meta.json repeats. */
export const paintingReport = ({ shape, paintingHash, match, seam, overlayDroppedPx }: Plan) => ({
  painting: { width: shape.width, height: shape.height, pixel_m: shape.pixelM, sha256: paintingHash },
  match,
  seam,
  shore: { moved_px: shape.movedPx, sunk_landmasses: shape.sunk, overlay_dropped_px: overlayDroppedPx },
});

export function planReport(plan: RatedPlan, fabric: Fabric) {
  const { manifest, legend, shape, grid, faults } = plan;
  const method = { grid: coarsened(grid, 1), solver: 'multigrid', steps: manifest.pipeline.fluvial.steps } as const;
  const costs = shape.regions.map((region) => regionCost(plan, region, method));
  const landPx = shape.regions.reduce((sum, region) => sum + region.landPx, 0);
  return {
    format_version: FORMAT_VERSION,
    seed: manifest.seed,
    reused_painting: plan.reusedShape,
    manifest,
    grid: { width: grid.width, height: grid.height, cell_m: grid.cellM, shape: grid.shape },
    land_share: landPx / worldPx(shape),
    ...paintingReport(plan),
    classes: classRows(plan),
    rock: rockRows(plan, fabric),
    fault_sets: legend.classes.flatMap((each, index) => {
      if (!isLand(each) || !each.faults) return [];
      const own = faults.filter(({ classIndex }) => classIndex === index);
      const segments = own.reduce((sum, fault) => sum + fault.segments.length, 0);
      return { class: each.name, area_km2: areaKm2(plan, shape.classPixels[index]), faults: own.length, segments };
    }),
    faults: faultRows(plan),
    overlay: overlaySummary(plan),
    regions: costs.map((cost) => ({ ...regionRow(plan, cost), seconds: cost.seconds, bytes: Math.round(cost.bytes) })),
    estimate: { cores: REFERENCE_CORES, ...bakeCost(plan, costs, method, REFERENCE_CORES) },
  };
}

export type PlanReport = ReturnType<typeof planReport>;

/** What a painter should hear of before baking. */
export function planWarnings(plan: Plan): string[] {
  const { match, seam, legend, manifest, overlayDroppedPx } = plan;
  const [lowM, highM] = plan.isRangeFixed ? manifest.planet.elevation_range_m : [-Infinity, Infinity];
  const beyond = legend.classes.find(({ depth_m, crater }) =>
    [depth_m && -depth_m, crater?.floor_m, crater?.rim_m].some((m) => typeof m === 'number' && (m < lowM || m > highM)),
  );
  const colours = match.unmatched_colours.map(({ rgb, x, y }) => `[${rgb.join(', ')}] at ${x}, ${y}`);
  const sea = legend.classes.find((each) => each.sea)?.name;
  return [
    plan.isGreyRelief && `the painting was cut into the legend's greys. It ${HEIGHTMAP_ADVICE}`,
    match.unmatched_px > 0 &&
      `${match.unmatched_px} px of the painting are near no class, such as ${colours.slice(0, 2).join('; ')}. ` +
        `${match.lettering_px} were taken for lettering and left out, and the rest took the nearest class; ` +
        'a colour that you meant needs its own',
    match.transparent_px > 0 && `${match.transparent_px} px of the painting are transparent, and were read as ${sea}`,
    seam.visible &&
      `the painting's left and right edges differ on ${seam.disagreeing_rows} rows, ` +
        (seam.parted_rows > 0
          ? 'so it is read as a regional map: water parts its lands at the seam. To join them, paint the edges alike'
          : 'which will show as a seam'),
    !!beyond && `"${beyond.name}" reaches beyond elevation_range_m; widen that, or leave it out to have it fitted`,
    overlayDroppedPx > 0 && `${overlayDroppedPx} opaque px of the overlay are near no mark, and were dropped`,
  ].filter((warning) => warning !== false);
}
