/** Tasks for a world that is being painted. They keep its stages between calls, so one thread must run them all. */

import type { Planet } from '../../painting/bake/planet.ts';
import { previewPlanet } from '../../painting/bake/preview.ts';
import type { Heightmap } from '../../painting/heightmap.ts';
import type { WorldMap } from '../../painting/maps/image.ts';
import { paintedMaps, rateMaps } from '../../painting/maps/plan-maps.ts';
import { lighting, preview, rampTopM } from '../../painting/maps/relief.ts';
import { emptySurvey, type Survey, shrunkTo, surveyRows } from '../../painting/maps/survey.ts';
import type { Picture } from '../../painting/picture/picture.ts';
import { type Plan, Planner } from '../../painting/plan/planner.ts';
import { planReport, planWarnings } from '../../painting/plan/report.ts';
import { classFlags } from '../../painting/settings/legend.ts';
import type { WorldSettings } from '../../painting/settings/world.ts';
import { type SketchedPlan, sketched } from '../../painting/sketch/sketch.ts';
import { pictureHash } from './picture-hash.ts';

/** A picture whose `fingerprint` changes whenever its pixels do. */
export type LivePicture = Picture & { readonly fingerprint: string };

export interface LiveWorld {
  readonly settings: WorldSettings;
  readonly painting: LivePicture;
  readonly overlay: LivePicture | null;
  readonly heightmap: (Heightmap & { readonly fingerprint: string }) | null;
}

const MAP_WIDTH_PX = 1600;

const planner = new Planner(pictureHash);
let last: LiveWorld | undefined;

/** The planner knows a picture by its identity, which does not survive the way between threads. */
const known = <Sheet extends { fingerprint: string; width?: number } | null>(
  sheet: Sheet,
  before: Sheet | undefined,
): Sheet => (before && before.fingerprint === sheet?.fingerprint && before.width === sheet.width ? before : sheet);

export function livePlan(world: LiveWorld): SketchedPlan {
  last = {
    ...world,
    painting: known(world.painting, last?.painting),
    overlay: known(world.overlay, last?.overlay),
    heightmap: known(world.heightmap, last?.heightmap),
  };
  return sketched(planner.plan(last.settings, last));
}

export function liveReport({ world, map }: { world: LiveWorld; map: string | null }) {
  const plan = livePlan(world);
  const fabric = planner.mapFabric(plan, Math.min(MAP_WIDTH_PX, plan.grid.width));
  const draw = (name: string): Partial<Record<string, WorldMap>> =>
    name === 'uplift' || name === 'erodibility' ? rateMaps(plan, fabric) : paintedMaps({ plan, map: fabric.lattice });
  return { report: planReport(plan, fabric), warnings: planWarnings(plan), map: map ? draw(map)[map] : undefined };
}

function surveyed({ shape }: Plan, planet: Planet): Survey {
  const survey = emptySurvey(shrunkTo(planet.grid, MAP_WIDTH_PX));
  surveyRows({ planet, survey, land: shape.land, fromRow: 0, toRow: survey.height });
  return survey;
}

function coloured({ legend, palette }: Plan, planet: Planet, survey: Survey, light: Float32Array): WorldMap {
  const isSnow = classFlags(legend.classes, ({ snow }) => snow);
  const snow = new Uint8Array(survey.width * survey.height);
  for (let row = 0, pixel = 0; row < survey.height; row++) {
    for (let column = 0; column < survey.width; column++) {
      snow[pixel++] = isSnow[planet.classes[survey.factor * (row * planet.grid.width + column)]];
    }
  }
  return preview(survey, palette, light, rampTopM(survey, palette), snow);
}

/** The preview of a bake that is under way. */
export function livePreview({ plan, planet }: { plan: Plan; planet: Planet }): WorldMap {
  const survey = surveyed(plan, planet);
  return coloured(plan, planet, survey, lighting(survey, plan.palette));
}

/** Eroded land on a coarse grid, to paint against. */
export interface LiveLand {
  readonly width: number;
  readonly height: number;
  readonly cellM: number;
  readonly isInSea: boolean;
  /** Of the ground, or of the water on it. */
  readonly topsM: Float32Array;
  /** Unlit. */
  readonly rgb: Uint8Array;
  /** From 0 to 255. */
  readonly water: Uint8Array;
}

export async function liveLand(world: LiveWorld): Promise<LiveLand> {
  const plan = livePlan(world);
  const planet = await previewPlanet(plan);
  const survey = surveyed(plan, planet);
  const { width, height, cellM, water, heightsM } = survey;
  const { rgb } = coloured(plan, planet, survey, new Float32Array(water.length).fill(1));
  const topsM = heightsM.map((heightM, cell) =>
    Math.max(0, heightM, planet.hollows[cell] ? planet.lakeLevelsM[cell] : 0),
  );
  return { width, height, cellM, isInSea: plan.manifest.planet.shape !== 'flat', topsM, rgb, water };
}
