/** A world's large forms, solved in a moment. A plan predicts heights from them, and every bake starts from them. */
import { formatNumber, refuse } from '../../core/input/errors.ts';
import { runEnd, viewOf } from '../../core/math/runs.ts';
import { sharedArray, sharedCopy } from '../../core/shared-array.ts';
import { runoffOver } from '../../processes/climate/rain.ts';
import { fitHeightmap } from '../../processes/erosion/heightmap.ts';
import { GROUND, LAKE, SEA, type Setting } from '../../processes/erosion/law.ts';
import { outlineGrid, type Steer, solveOutline } from '../../processes/erosion/outline.ts';
import { patchesOf } from '../../processes/lakes/index.ts';
import { bringToLevel } from '../../processes/lakes/level.ts';
import type { Land, LandGrid } from '../../processes/land.ts';
import { meansOfLand, type Raster, readNearest, writeCells } from '../../processes/sampling.ts';
import type { Edifice } from '../../processes/volcanoes/index.ts';
import { lawOf } from '../geology/angles.ts';
import { fabricSettings, sampleFabric } from '../geology/fabric.ts';
import type { Plan } from '../plan/planner.ts';
import { isLand, type Legend } from '../settings/legend.ts';
import { edificesOf } from './edifices.ts';
import { Geologist } from './geology.ts';
import { PeakFit, roundedDown } from './peaks.ts';

export interface Sketch {
  readonly outline: Land;
  readonly setting: Setting;
  /** The legend with the rate that was found, or given, for every class of land. */
  readonly legend: Legend;
  /** For each cell of the outline: its class as painted, its land class once borders have wandered, and whether faults were held. */
  readonly painted: Uint8Array;
  readonly home: Uint8Array;
  readonly held: Uint8Array;
  readonly edifices: readonly Edifice[];
  /** The heightmap, on the outline's grid. */
  readonly targetM: Raster<Float32Array> | null;
}

export type SketchedPlan = Plan & { readonly sketch: Sketch };

/** Enough for a plan's maps and slopes. Without an outline, no heights are predicted. */
export type RatedPlan = Plan & { readonly sketch: Sketch | Pick<Sketch, 'legend'> };

const MOST_COURSE_POINTS = 200_000;
/** The steepest that the land from a lake to the sea can be, on average. */
const STEEPEST_OUTFALL = 0.4;

/** The pixels of the overlay's rivers. */
function coursesOf({ marks, overlayLegend, shape }: Plan): Float32Array {
  const pixels: number[] = [];
  if (marks && overlayLegend?.marks.some(({ river }) => river)) {
    const view = viewOf(marks);
    for (let at = 0, end = 0; at < marks.length; at = end) {
      end = runEnd(view, at, marks.length);
      if (overlayLegend.marks[marks[at] - 1]?.river) for (let pixel = at; pixel < end; pixel++) pixels.push(pixel);
    }
  }
  const stride = Math.ceil(pixels.length / MOST_COURSE_POINTS);
  const kept = pixels.filter((_, i) => i % stride === 0);
  const courses = sharedArray(Float32Array, 2 * kept.length);
  for (const [i, pixel] of kept.entries()) {
    courses.set(
      [((pixel % shape.width) + 0.5) / shape.width, (Math.floor(pixel / shape.width) + 0.5) / shape.height],
      2 * i,
    );
  }
  return courses;
}

/** The same for every cell size. */
function gridOf({ shape }: Plan): LandGrid {
  const { width, height, pixelM, form } = shape;
  const landShare = shape.regions.reduce((sum, { landPx }) => sum + landPx, 0) / (width * height);
  // A sphere's land has more cells than its area says.
  const cellShare = Math.min(1, landShare * (form === 'sphere' ? Math.PI / 2 : 1));
  return outlineGrid({ width, height, cellM: pixelM, shape: form }, cellShare);
}

function levelLakes({ legend }: Plan, outline: Land, painted: Uint8Array, inlandM: Float32Array): void {
  for (const [index, { level_m: levelM }] of legend.classes.entries()) {
    for (const cells of levelM === null ? [] : patchesOf(outline.grid, painted, index)) {
      const mostM = STEEPEST_OUTFALL * cells.reduce((least, cell) => Math.min(least, inlandM[cell]), Infinity) + 5;
      if ((levelM as number) > mostM) {
        const reason = `is more than the land between the lake and the sea can hold; the most is ${formatNumber(roundedDown(mostM))} m`;
        refuse(['classes', index, 'level_m'], reason);
      }
      bringToLevel(outline, cells, levelM as number);
    }
  }
}

export function sketchOf(plan: Plan): Sketch {
  const { shape, manifest, legend, heightmap } = plan;
  const grid = gridOf(plan);
  const whole = { column: 0, row: 0, width: grid.width, height: grid.height };
  const fabric = sampleFabric(shape, fabricSettings(manifest), grid, whole);
  const [geologist, fit] = [new Geologist(plan, grid, fabric), new PeakFit(plan)];
  const classes = { width: shape.width, height: shape.height, values: shape.classes };
  const painted = sharedCopy(Uint8Array, readNearest(classes, grid, whole));
  let setting: Setting = {
    seed: manifest.seed,
    law: lawOf(manifest),
    geology: geologist.geologyOf(fit.legend),
    classes,
    kinds: Uint8Array.from(legend.classes, (each) => (each.lake ? LAKE : isLand(each) ? GROUND : SEA)),
    courses: coursesOf(plan),
  };

  // Rain is taken once, when the ranges have about their height. The rivers then have time to answer it.
  let needsRain = manifest.pipeline.rain;
  const steer: Steer = (slopes, levelsLeft) => {
    if (levelsLeft > 1 || !(fit.isNeeded || needsRain)) return undefined;
    if (fit.isNeeded) fit.refine(slopes);
    if (needsRain) {
      const heightsM = new Float32Array(slopes.grid.width * slopes.grid.height);
      writeCells(slopes.heightsM, slopes.box, slopes.cells, slopes.grid, heightsM);
      geologist.runoff.set(runoffOver(grid, { grid: slopes.grid, heightsM }, manifest));
      needsRain = false;
    }
    if (fit.isNeeded) setting = { ...setting, geology: geologist.geologyOf(fit.legend) };
    return setting.geology;
  };
  const targetM = heightmap && meansOfLand(heightmap, grid);
  if (targetM && needsRain) geologist.runoff.set(runoffOver(grid, { grid, heightsM: targetM.values }, manifest));
  const fitted = targetM && fitHeightmap(grid, targetM.values, setting);
  const outline = fitted
    ? fitted.outline
    : solveOutline(grid, painted.filter((index) => shape.land[index]).length / painted.length, setting, steer);
  fit.check();
  levelLakes(plan, outline, painted, fabric.inlandM);
  return {
    outline,
    setting: fitted ? { ...setting, geology: fitted.geology } : setting,
    legend: fit.legend,
    painted,
    home: sharedCopy(Uint8Array, fabric.home),
    held: sharedCopy(Uint8Array, geologist.held),
    edifices: edificesOf(plan, outline),
    targetM,
  };
}

/** Undefined if a class is given a height, since only a sketch can tell its rate, or whether it fits. */
export function ratedUnsolved(plan: Plan): RatedPlan | undefined {
  const fit = new PeakFit(plan);
  const hasHeights = plan.legend.classes.some((each) => (each.peak_m ?? each.level_m ?? each.volcano) !== null);
  return fit.isNeeded || hasHeights ? undefined : { ...plan, sketch: { legend: fit.legend } };
}

const known = new WeakMap<Plan, SketchedPlan>();

export function sketched(plan: Plan | SketchedPlan): SketchedPlan {
  if ('sketch' in plan) return plan;
  const whole = known.get(plan) ?? { ...plan, sketch: sketchOf(plan) };
  known.set(plan, whole);
  return whole;
}
