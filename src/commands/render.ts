import { refuse, within } from '../core/input/errors.ts';
import { boolean, integer, number, oneOf, text } from '../core/input/fields.ts';
import { extensionOf } from '../core/input/files.ts';
import { checkOptions } from '../core/input/validate.ts';
import { MAX_PICTURE_SIZE, type PictureOptions, planPicture } from '../outputs/picture/plan.ts';
import { type PreviewConfig, pictureOptionsOf } from '../outputs/preview.ts';
import { BRIEF_NS, Destinations } from '../runtime/destinations.ts';
import { MAX_THREADS, threadsFor } from '../runtime/pool.ts';
import type { RunOptions } from '../runtime/progress.ts';
import { gridOf } from '../terrain/region.ts';
import type { ObliqueOptions } from './oblique.ts';
import { type LoadOptions, type OpenProject, openProject, prepareForThreads } from './open.ts';
import { drawPicture } from './picture.ts';
import { Pool } from './tasks.ts';

export interface RenderReport {
  path: string;
  view: 'map' | 'globe' | 'oblique';
  width: number;
  height: number;
  spacing_m: number;
  /** At the picture's middle. The azimuth is clockwise from true north. */
  sun: { azimuth_degrees: number; elevation_degrees: number };
  threads: number;
  seconds: number;
}

export interface RenderOptions extends PictureOptions, ObliqueOptions, RunOptions, LoadOptions {}

/** What the options leave out is as the config's first preview has it. Only its sun holds through a camera. */
async function planWithPreview(open: OpenProject, options: RenderOptions) {
  const { project } = open;
  const index = project.config.outputs.findIndex(({ type }) => type === 'preview');
  const preview = project.config.outputs[index] as unknown as PreviewConfig | undefined;
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  const defaults = preview ? pictureOptionsOf(options.time ? { ...preview, time: options.time } : preview) : {};
  if (options.from) {
    const { sunAzimuth, sunElevation } = defaults;
    const time = (options.sunAzimuth ?? options.sunElevation) === undefined ? defaults.time : undefined;
    return (await import('./oblique.ts')).planOblique(open, { sunAzimuth, sunElevation, time, ...given });
  }
  const plan = await project.document.locating(() => {
    const region = preview?.region;
    const grid = region ? within(['outputs', index, 'region'], () => gridOf(region, project.body)) : project.mainGrid();
    return planPicture(project, grid, { ...defaults, ...given });
  });
  const draw = (pool: Pool, advance: (costNs: number) => void) => drawPicture(open, plan, pool, advance);
  return { ...plan, costNs: plan.reliefNs + plan.paintNs, draw };
}

function checkView(options: RenderOptions): void {
  const given = (...names: (keyof RenderOptions)[]) => names.find((name) => (options[name] ?? false) !== false);
  const stray = options.from
    ? given('hillshade', 'view', 'longitude', 'latitude')
    : given('at', 'aboveGround', 'fov', 'air');
  if (stray)
    refuse(
      stray,
      options.from ? 'is for a map or a globe; leave it out, or leave out from' : 'is for a camera; give from too',
    );
}

const OPTIONS = {
  time: text({}),
  sunAzimuth: number({}),
  sunElevation: number({ min: -90, max: 90 }),
  ambient: number({ min: 0, max: 1 }),
  hillshade: boolean(false, ''),
  size: integer({ min: 16, max: MAX_PICTURE_SIZE }),
  view: oneOf({ map: '', globe: '' }, undefined, ''),
  longitude: number({}),
  latitude: number({ min: -90, max: 90 }),
  threads: integer({ min: 0, max: MAX_THREADS }),
};

/** Writes a lit picture of any source as a PNG. */
export async function render(
  config: string | object,
  path: string,
  options: RenderOptions = {},
): Promise<RenderReport> {
  const startMs = performance.now();
  checkOptions(OPTIONS, options);
  checkView(options);
  if (extensionOf(path) !== '.png') refuse('path', 'must end in .png');
  if (options.time !== undefined && (options.sunAzimuth ?? options.sunElevation) !== undefined)
    refuse('time', "places the sun; leave out the sun's azimuth and elevation");
  const { signal, onProgress } = options;
  const open = await openProject(config, options);
  const plan = await planWithPreview(open, options);
  const { view, width, height, spacingM, costNs } = plan;
  const destinations = new Destinations({ ...options, inputs: open.inputs, isBrief: costNs < BRIEF_NS });
  await destinations.claim(path).check();
  const threads = threadsFor(costNs, options.threads);
  let done = 0;
  const advance = (doneNs: number) => {
    done = Math.min(costNs, done + doneNs);
    onProgress?.({ label: path, done, total: costNs });
  };
  await destinations.write(async (create) => {
    const file = create(path);
    prepareForThreads(open, threads);
    file.append(await Pool.with({ threads, signal }, (pool) => plan.draw(pool, advance)));
    signal?.throwIfAborted();
  });
  const sun = { azimuth_degrees: plan.sun.azimuthDegrees, elevation_degrees: plan.sun.elevationDegrees };
  return {
    path,
    view,
    width,
    height,
    spacing_m: spacingM,
    sun,
    threads,
    seconds: (performance.now() - startMs) / 1000,
  };
}
