import { InputError, refuse } from '../core/input/errors.ts';
import { boolean, integer, list, number, oneOf, text } from '../core/input/fields.ts';
import { checkOptions } from '../core/input/validate.ts';
import type { BakeMeta } from '../painting/bake/meta.ts';
import { clippingOf } from '../painting/settings/elevation-range.ts';
import { MAX_THREADS } from '../runtime/pool.ts';
import type { RunOptions } from '../runtime/progress.ts';
import { bakeWorld, type BakeOptions as PlanOptions } from './painted/bake.ts';
import { BAKE_POOL, crewOn } from './painted/crew.ts';
import { loadWorld, type Overrides } from './painted/load.ts';
import { planWorld } from './painted/plan.ts';
import { threadsAsked } from './painted/schedule.ts';
import { Pool } from './tasks.ts';

export interface BakeOptions
  extends RunOptions,
    Overrides,
    Pick<PlanOptions, 'out' | 'draft' | 'only' | 'steps' | 'solver' | 'jobs' | 'coast' | 'mapWidthPx'> {
  /** @internal */
  onRegion?: PlanOptions['onRegion'];
  /** @internal Called even for a bake that is then refused for its range of heights. */
  onReport?: (report: BakeReport) => void;
}

/** The bake's folder, and what its meta.json holds. */
export type BakeReport = { folder: string } & BakeMeta;

const OPTIONS = {
  seed: integer({ min: 0 }),
  massifKm: number({ min: 0.001 }),
  marginKm: number({ min: 0 }),
  out: text({}),
  draft: boolean(false, ''),
  only: list(integer({ min: 0 }), { minItems: 1 }, ''),
  steps: integer({ min: 0, max: 1e6 }),
  solver: oneOf({ multigrid: '', stepwise: '' }, undefined, ''),
  threads: integer({ min: 0, max: MAX_THREADS }),
  jobs: integer({ min: 0, max: MAX_THREADS }),
  coast: boolean(true, ''),
  mapWidthPx: integer({ min: 16, max: 16_384 }),
};

/** Erodes the painted world of a manifest, into the next Bake_NNN beside it or into `out`. */
export async function bake(planet: string, options: BakeOptions = {}): Promise<BakeReport> {
  checkOptions(OPTIONS, options);
  const world = loadWorld(planet, options);
  const settings = { ...options, steps: options.steps || undefined, folder: world.folder, inputs: world.inputs };
  // The threads start while the painting is read.
  const { folder, meta } = await Pool.with(
    { threads: threadsAsked(options), signal: options.signal, ...BAKE_POOL },
    async (pool) => {
      const plan = await planWorld(world, options.onWarning ?? (() => {}), crewOn(pool));
      return world.locating(() => bakeWorld(plan, settings, pool));
    },
  );
  if (meta.status === 'cancelled') {
    const kept = meta.regions.filter(({ solved }) => solved).length;
    const reason = `stopped; ${kept} of ${meta.regions.length} regions were finished, and are kept in ${folder}`;
    throw new InputError(reason, {}, 'stopped');
  }
  options.onReport?.({ folder, ...meta });
  if (meta.status === 'clipped') world.locating(() => refuseClipped(meta, folder));
  return { folder, ...meta };
}

function refuseClipped({ field, manifest }: BakeMeta, folder: string): never {
  const { lowest_m, highest_m } = field as NonNullable<BakeMeta['field']>;
  refuse(
    ['planet', 'elevation_range_m'],
    `${clippingOf(manifest.planet.elevation_range_m, lowest_m, highest_m)}. No new bake is needed: ` +
      `${folder} is whole, with planet_height_wide.png over that range in place of planet_height.png`,
  );
}
