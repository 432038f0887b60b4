/** Tasks for a world that is being painted. They keep its stages between calls, so one thread must run them all. */

import type { Planet } from '../../painting/bake/planet.ts';
import type { WorldMap } from '../../painting/maps/image.ts';
import { paintedMaps, rateMaps } from '../../painting/maps/plan-maps.ts';
import { lighting, preview, rampTopM } from '../../painting/maps/relief.ts';
import { emptySurvey, shrunkTo, surveyRows } from '../../painting/maps/survey.ts';
import { type Plan, Planner } from '../../painting/plan/planner.ts';
import { planReport, planWarnings } from '../../painting/plan/report.ts';
import { classFlags } from '../../painting/settings/legend.ts';
import { ratedUnsolved, type Sketch, type SketchedPlan, sketchOf } from '../../painting/sketch/sketch.ts';
import { heldBake } from './held-bake.ts';
import { erosionKey, type LiveWorld } from './live-world.ts';
import { pictureHash } from './picture-hash.ts';

const MAP_WIDTH_PX = 1600;

const planner = new Planner(pictureHash);
let last: LiveWorld | undefined;

/** The planner knows a picture by its identity, which does not survive the way between threads. */
const known = <Sheet extends { fingerprint: string; width?: number } | null>(
  sheet: Sheet,
  before: Sheet | undefined,
): Sheet => (before && before.fingerprint === sheet?.fingerprint && before.width === sheet.width ? before : sheet);

function remembered(world: LiveWorld): LiveWorld {
  last = {
    ...world,
    painting: known(world.painting, last?.painting),
    overlay: known(world.overlay, last?.overlay),
    heightmap: known(world.heightmap, last?.heightmap),
  };
  return last;
}

/** After this, the next task on the same world needs none of its pixels, which may then be painted on. */
export function liveRead(world: LiveWorld): void {
  planner.read(world.settings, remembered(world));
}

let lastSketch: { key: string; sketch: Sketch } | undefined;

export function livePlan(world: LiveWorld): SketchedPlan {
  const [plan, key] = [planner.plan(world.settings, remembered(world)), erosionKey(world)];
  if (lastSketch?.key !== key) lastSketch = { key, sketch: sketchOf(plan) };
  return { ...plan, sketch: lastSketch.sketch };
}

export function liveReport({ world, map }: { world: LiveWorld; map: string | null }) {
  const plan = ratedUnsolved(planner.plan(world.settings, remembered(world))) ?? livePlan(world);
  const fabric = planner.mapFabric(plan, Math.min(MAP_WIDTH_PX, plan.grid.width));
  const draw = (name: string): Partial<Record<string, WorldMap>> =>
    name === 'uplift' || name === 'erodibility' ? rateMaps(plan, fabric) : paintedMaps({ plan, map: fabric.lattice });
  return { report: planReport(plan, fabric), warnings: planWarnings(plan), map: map ? draw(map)[map] : undefined };
}

/** The preview of a bake that is under way. */
export function livePreview({ plan: { shape, legend, palette }, planet }: { plan: Plan; planet: Planet }): WorldMap {
  const survey = emptySurvey(shrunkTo(planet.grid, MAP_WIDTH_PX));
  surveyRows({ planet, survey, land: shape.land, fromRow: 0, toRow: survey.height });
  const isSnow = classFlags(legend.classes, ({ snow }) => snow);
  const snow = new Uint8Array(survey.width * survey.height);
  for (let row = 0, pixel = 0; row < survey.height; row++) {
    for (let column = 0; column < survey.width; column++) {
      snow[pixel++] = isSnow[planet.classes[survey.factor * (row * planet.grid.width + column)]];
    }
  }
  return preview(survey, palette, lighting(survey, palette), rampTopM(survey, palette), snow);
}

/** The files of a coarse bake. */
export const liveLand = ({ world, hasCoast }: { world: LiveWorld; hasCoast: boolean }) =>
  heldBake(livePlan(world), hasCoast);
