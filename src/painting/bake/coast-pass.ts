import { sharedArray } from '../../core/shared-array.ts';
import { MOVED_STEPS_A_METRE, shapeCoast } from '../../processes/coast/coast.ts';
import type { Mouth } from '../../processes/drainage/rivers.ts';
import { boldest, type Shrunk } from '../maps/survey.ts';
import type { Plan } from '../plan/planner.ts';
import type { Planet } from './planet.ts';

export interface CoastJob {
  readonly plan: Plan;
  readonly planet: Planet;
  readonly mouths: Mouth[];
  readonly map: Shrunk;
}

/** Shapes the planet's coasts and sea floor in place, and returns what was done at the size of the maps. */
export function coastPass({ plan, planet: { grid, classes, heightsM }, mouths, map }: CoastJob) {
  const isLand = plan.shape.land;
  const land = new Uint8Array(classes.length);
  for (let cell = 0; cell < land.length; cell++) land[cell] = isLand[classes[cell]];
  const { report, moved, exposure } = shapeCoast({
    width: grid.width,
    height: grid.height,
    cellM: grid.cellM,
    seed: plan.manifest.seed,
    heightsM,
    land,
    classes,
    seaDepthsM: plan.legend.classes.map(({ depth_m }) => depth_m ?? 0),
    mouths,
  });
  const pixels = map.width * map.height;
  return {
    report,
    moved: boldest(moved, grid, map, sharedArray(Int8Array, pixels)),
    stepM: 1 / MOVED_STEPS_A_METRE,
    exposure: boldest(exposure, grid, map, sharedArray(Uint8Array, pixels)),
  };
}
