import { Hono } from 'hono';
import { GLOBE_LAYERS, type Globe, solveGlobe } from '../../../commands/painted/globe.ts';
import { group, number } from '../../../core/input/fields.ts';
import { heightScaleOf } from '../../../processes/climate/climate.ts';
import { KOPPEN_CLASSES } from '../../../processes/climate/koppen.ts';
import type { SolvedGlobe, Spot } from '../../shared/globe-messages.ts';
import { bodyOf, deny } from '../faults.ts';
import type { Jobs, Running } from '../jobs.ts';
import type { Workbench } from './workbench.ts';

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

  async function solve(running: Running): Promise<SolvedGlobe> {
    const plan = await bench.plan();
    const globe = await solveGlobe(plan, running);
    last = globe;
    return {
      cellM: globe.survey.cellM,
      heightScale: heightScaleOf(plan.manifest),
      maps: GLOBE_LAYERS.map((name) => bench.show('globe', name, globe.maps[name])),
    };
  }

  return new Hono()
    .post('/globe', (context) => context.json(jobs.start('globe', solve)))
    .post('/globe/spot', async (context) => {
      const { east, south } = await bodyOf(context, place);
      return context.json(spotOn(last ?? deny(404, 'no globe has been solved'), east, south));
    });
}
