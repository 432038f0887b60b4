import { Hono } from 'hono';
import { GLOBE_LAYERS, type Globe, type GlobeOptions, solveGlobe } from '../../../commands/painted/globe.ts';
import { group, number } from '../../../core/input/fields.ts';
import type { Plan } from '../../../painting/plan/planner.ts';
import { heightScaleOf } from '../../../processes/climate/climate.ts';
import { KOPPEN_CLASSES } from '../../../processes/climate/koppen.ts';
import type { SolvedGlobe, Spot } from '../../shared/globe-messages.ts';
import { bodyOf, deny } from '../faults.ts';
import type { Jobs, Running } from '../jobs.ts';
import type { Workbench } from './workbench.ts';

const LARGE_PX = 1e6;
const ROUGH_CELLS = 130_000;

/** Shares of the way round from the seam, and down from the north pole. */
const place = group('place', { east: number({ min: 0, max: 1 }), south: number({ min: 0, max: 1 }) });

function spotOn({ survey, climate }: Globe, east: number, south: number): Spot {
  const indexOf = (share: number, count: number) => Math.min(count - 1, Math.floor(share * count));
  const pixel = indexOf(south, survey.height) * survey.width + indexOf(east, survey.width);
  const { code, name } = KOPPEN_CLASSES[climate.koppen[pixel]];
  return {
    heightM: survey.heightsM[pixel],
    temperatureC: climate.meanC[pixel],
    land: survey.water[pixel] === 255 ? null : { rainMm: climate.rainMm[pixel], climate: `${code} ${name}` },
  };
}

export function globeRoutes(bench: Workbench, jobs: Jobs): Hono {
  let last: Globe | undefined;

  async function shown(plan: Plan, options: GlobeOptions, group: string): Promise<SolvedGlobe> {
    last = await solveGlobe(plan, options);
    const { survey, maps } = last;
    return {
      cellM: survey.cellM,
      heightScale: heightScaleOf(plan.manifest),
      maps: GLOBE_LAYERS.map((name) => bench.show(group, name, maps[name])),
    };
  }

  /** A large painting takes seconds to plan, so the first globe of a small copy is told meanwhile. */
  async function solve(running: Running): Promise<SolvedGlobe> {
    if (!last && bench.world.sheets.painting.pixels.words.length > LARGE_PX) {
      await bench.roughly(async (pool, world) =>
        running.tell(
          await shown(await pool.run('livePlan', world), { pool, mostCells: ROUGH_CELLS, coast: false }, 'rough-globe'),
        ),
      );
    }
    running.signal.throwIfAborted();
    return shown(await bench.plan(), running, 'globe');
  }

  return new Hono()
    .post('/globe', (context) => context.json(jobs.start('globe', solve)))
    .post('/globe/spot', async (context) => {
      const { east, south } = await bodyOf(context, place);
      return context.json(spotOn(last ?? deny(404, 'no globe has been solved'), east, south));
    });
}
