/** All of a scene that a config's own layers do not decide. */

import { refuse, within } from '../core/input/errors.ts';
import type { Crs } from '../formats/geotiff/crs.ts';
import { type Base, createBase } from '../terrain/base.ts';
import type { Body } from '../terrain/bodies/body.ts';
import type { Inputs } from '../terrain/inputs.ts';
import type { Layer } from '../terrain/layer.ts';
import { openPlace } from '../terrain/place/place.ts';
import type { Bake } from './bake/open.ts';
import { Prepared } from './prepared.ts';
import type { Config } from './schema.ts';
import type { Step } from './step.ts';

export interface Foundation {
  readonly body: Body;
  readonly crs: Crs | undefined;
  readonly base: Base | undefined;
  readonly bake?: Bake;
  readonly isViewed?: boolean;
  /** The layers that come with the base, before and after the config's own. */
  readonly first?: readonly Step[];
  readonly last?: readonly Step[];
  /** What grows there, unless the user scatters plants of their own. */
  readonly plants?: Step;
  /** Suits each of the user's layers to this ground. */
  fit?(layer: Layer, type: string): Layer;
}

export async function openFoundation(
  config: Config,
  inputs: Inputs,
  warn: (message: string) => void,
  prepared = new Prepared(),
): Promise<Foundation> {
  const source = config.base;
  if (source?.type === 'bake') {
    if (config.body.type !== 'plane') refuse('body', 'a bake brings its own; leave this out');
    if (config.site) refuse('site', "a bake has no latitudes; leave this out, and give the outputs' region instead");
    return (await import('./bake/open.ts')).openBake(source, inputs, warn, prepared);
  }
  const { body, crs, checkRadius, over } = await openPlace({ ...config, base: source }, inputs, warn);
  const base = await within('base', async () =>
    source ? createBase(source, { body, inputs, warn, checkRadius }) : undefined,
  );
  return { body, crs, base: over ? over(base) : base };
}

/** Roads are built over a base's own rivers, and plants stand on all of it, so those two come after its last layers. */
export function stepsOf({ first = [], last = [], plants }: Foundation, own: readonly Step[]): Step[] {
  const given = [...first, ...own];
  const comesLast = ({ type }: Step) => last.length > 0 && (type === 'grading' || type === 'scatter');
  const usual = plants && !given.some(({ type }) => type === 'scatter') ? [plants] : [];
  return [...given.filter((step) => !comesLast(step)), ...last, ...given.filter(comesLast), ...usual];
}
