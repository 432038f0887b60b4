/** The processes of a bake, in their order. */

import type { Tile } from '../../core/geometry/grid.ts';
import { refuse } from '../../core/input/errors.ts';
import { clamp } from '../../core/math/curves.ts';
import { layeredRock } from '../../processes/beds/index.ts';
import { type Coast, coast } from '../../processes/coast/index.ts';
import { type CoastSurvey, surveyCoast } from '../../processes/coast/survey.ts';
import { drainage } from '../../processes/drainage/index.ts';
import type { Lake } from '../../processes/drainage/pits.ts';
import { erosion } from '../../processes/erosion/index.ts';
import { march, pause } from '../../processes/erosion/march.ts';
import { iceFluxesOf } from '../../processes/ice/glaciers.ts';
import { ice } from '../../processes/ice/index.ts';
import { paintedLakes } from '../../processes/lakes/index.ts';
import { LAKE_BED } from '../../processes/land.ts';
import { type Crew, type Site, TILE_CELLS, tilesOf } from '../../processes/process.ts';
import { largeForms, summits } from '../../processes/retarget/index.ts';
import { sedimentM3 } from '../../processes/sediment/budget.ts';
import { sediment } from '../../processes/sediment/index.ts';
import { scree } from '../../processes/sediment/scree.ts';
import { statistics } from '../../processes/statistics/index.ts';
import { CHANNEL_CELLS } from '../../processes/statistics/sums.ts';
import { volcanoes } from '../../processes/volcanoes/index.ts';
import { type Method, sweepsFor } from '../plan/estimate.ts';
import type { SketchedPlan } from '../sketch/sketch.ts';
import { landformsOf } from './landforms.ts';
import type { Planet } from './planet.ts';
import { eraseOthers, ownersOf, projectTiles, type SolvedRegion, solvedRegions } from './regions.ts';
import { riverAreaM2, riverFeatures } from './rivers.ts';

export interface Solving {
  readonly method: Method;
  /** Ids of the regions to solve; all, if left out. */
  readonly only?: readonly number[];
  /** False leaves the sea at 0. */
  readonly coast?: boolean;
  /** The cells along the side of a pixel of the coast's map. */
  readonly mapFactor: number;
}

export interface Solved {
  /** In order of id. */
  readonly regions: SolvedRegion[];
  readonly coast: (Coast & { survey: CoastSurvey }) | null;
  /** What the rivers' basins shed in BUDGET_YR, and what of that lies on the land. Null with no sediment. */
  readonly budget: { readonly erodedM3: number; readonly heldM3: number } | null;
}

/** Sediment and ice follow every stream that drains this much, or so many cells if that is within these limits. */
const STREAM_AREA_M2 = 6e4;
const STREAM_CELLS = [12, 900] as const;

/** The tiles that hold any land, and those that hold the regions wanted. */
async function landTiles(
  { shape, manifest }: SketchedPlan,
  planet: Planet,
  crew: Crew,
  only?: readonly number[],
): Promise<Tile[][]> {
  const rows = Array.from({ length: Math.ceil(planet.grid.height / TILE_CELLS) }, (_, row) => row * TILE_CELLS);
  const found = (await crew.each(projectTiles, { shape, planet }, rows)).flat();
  if (found.length === 0)
    refuse(['planet', 'cell_m'], `is so large, at ${manifest.planet.cell_m} m, that no cell falls on land; lower it`);
  const wanted = found.filter(({ regions }) => only?.some((id) => regions.has(id)) ?? true);
  return [found, wanted].map((each) => each.map(({ tile }) => tile));
}

async function erode(
  { sketch, manifest }: SketchedPlan,
  planet: Planet,
  { solver, steps }: Method,
  site: Site,
): Promise<void> {
  const { grid, heightsM, classes } = planet;
  const setting = { ...sketch.setting, classes: { width: grid.width, height: grid.height, values: classes } };
  if (solver === 'stepwise') {
    for (const _ of march({ land: { grid, heightsM }, setting, steps, dtYr: manifest.pipeline.fluvial.dt_yr })) {
      await new Promise((resume) => setTimeout(resume));
      await site.crew.each(pause, null, [null]);
    }
  } else {
    await erosion.run(
      planet,
      { outline: sketch.outline, setting, painted: sketch.setting.classes, sweeps: sweepsFor(steps) },
      site,
    );
  }
}

/** Both sets of tiles, in the grid's order. */
function joined(planet: Planet, ...sets: (readonly Tile[])[]): Tile[] {
  const wanted = new Set(sets.flat().map(({ column, row }) => row * planet.grid.width + column));
  return tilesOf(planet.grid).filter(({ column, row }) => wanted.has(row * planet.grid.width + column));
}

function digLakes({ heightsM, hollows, lakeLevelsM }: Planet, lakes: readonly Lake[]): void {
  for (const { cells, bedsM, levelM } of lakes) {
    for (let i = 0; i < cells.length; i++) {
      // A lake that a later one drowned keeps its own bed.
      if (lakeLevelsM[cells[i]] === 0) heightsM[cells[i]] = bedsM[i];
      lakeLevelsM[cells[i]] = levelM;
      hollows[cells[i]] = LAKE_BED;
    }
  }
}

export async function solvePlanet(plan: SketchedPlan, planet: Planet, solving: Solving, crew: Crew): Promise<Solved> {
  const { shape, manifest, legend, sketch } = plan;
  const { grid, classes } = planet;
  const { method, only, mapFactor } = solving;
  const { seed } = manifest;
  const { peaks, beds, lakes, iceLineM, edifices } = landformsOf(plan, grid);
  const hasCoast =
    solving.coast !== false && legend.classes.some(({ sea }, index) => sea && shape.classPixels[index] > 0);
  const seaDepthsM = legend.classes.map(({ depth_m }) => depth_m ?? 0);
  const keepsShore = sketch.targetM !== null;
  const surveying = hasCoast
    ? crew.each(surveyCoast, { outline: sketch.outline, setting: sketch.setting, seaDepthsM, keepsShore }, [null])
    : null;
  // If it fails, that is reported where it is waited for.
  surveying?.catch(() => {});

  // A class's summit, or a heightmap's fit, is judged over the whole world.
  const isOneSolve = peaks.length > 0 || sketch.targetM !== null || method.solver === 'stepwise';
  const [allTiles, tiles] = await landTiles(plan, planet, crew, isOneSolve ? undefined : only);
  let site: Site = { crew, tiles };
  await erode(plan, planet, method, site);
  if (sketch.targetM) await largeForms.run(planet, sketch.targetM, site);
  if (beds.length > 0) await layeredRock.run(planet, { beds, seed }, site);
  if (peaks.length > 0) await summits.run(planet, { peaks, classes }, site);
  const waters = await volcanoes.run(planet, { edifices, seed }, site);

  const minAreaM2 = riverAreaM2(plan);
  const streamCells = clamp(STREAM_AREA_M2 / grid.cellM ** 2, ...STREAM_CELLS);
  let erodedM3: number | undefined;
  if (manifest.pipeline.sediment || iceLineM) {
    const { rivers } = await drainage.run(planet, { seed, riverCells: streamCells }, site);
    const iceFluxes = iceLineM ? iceFluxesOf(planet, rivers, iceLineM) : undefined;
    if (manifest.pipeline.sediment) {
      const laid = await sediment.run(
        planet,
        { rivers, setting: sketch.setting, noDeltas: keepsShore ? null : iceFluxes },
        site,
      );
      [site, erodedM3] = [{ crew, tiles: laid.tiles }, laid.erodedM3];
    }
    if (iceFluxes) await ice.run(planet, { rivers, iceFluxes, seed }, site);
    if (manifest.pipeline.sediment) await scree.run(planet, null, site);
    // Ice lowers summits, and fans raise the plain beside a range.
    if (peaks.length > 0) await summits.run(planet, { peaks, classes }, site);
  }
  if (lakes.length > 0) {
    waters.push(...(await drainage.run(planet, { seed, keepsLakes: true }, site)).lakes);
    await paintedLakes.run(planet, { lakes, classes }, site);
  }
  // Scree and filled hollows come out of the same load, and what ice carved away has gone back to it.
  const budget = erodedM3 === undefined ? null : { erodedM3, heldM3: await sedimentM3(planet, site) };
  const deliveredShare = budget?.erodedM3 ? Math.max(0, 1 - budget.heldM3 / budget.erodedM3) : 1;
  const survey = (await surveying)?.[0];
  const shaped = survey && {
    ...(await coast.run(
      planet,
      { survey, classes, landClasses: shape.land, mapFactor, deliveredShare },
      { crew, tiles: joined(planet, allTiles, site.tiles) },
    )),
    survey,
  };
  if (shaped) site = { crew, tiles: joined(planet, site.tiles, shaped.shoreTiles) };

  const channelAreaM2 = CHANNEL_CELLS * grid.full.cellM ** 2;
  const riverCells = Math.min(minAreaM2, channelAreaM2) / grid.cellM ** 2;
  const drained = await drainage.run(planet, { seed, keepsLakes: true, riverCells }, site);
  const regions = ownersOf(shape);
  const [[rivers], groups] = await Promise.all([
    crew.each(riverFeatures, { land: { grid, links: planet.links }, graph: drained.rivers, regions, minAreaM2 }, [
      null,
    ]),
    statistics.run(planet, { rivers: drained.rivers, channelAreaM2, classes, regions }, site),
  ]);
  digLakes(planet, [...waters, ...drained.lakes]);
  if (only) eraseOthers(shape, planet, site.tiles, only);
  const ids = shape.regions.map(({ id }) => id).filter((id) => only?.includes(id) ?? true);
  return { regions: solvedRegions(plan, ids, groups, rivers), coast: shaped ?? null, budget };
}
