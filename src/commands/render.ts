import { refuse, within } from '../core/input/errors.ts';
import { boolean, integer, number, oneOf, text } from '../core/input/fields.ts';
import { extensionOf } from '../core/input/files.ts';
import { checkOptions } from '../core/input/validate.ts';
import { MAX_PICTURE_SIZE, type PictureOptions, planPicture } from '../outputs/picture/plan.ts';
import { type PreviewConfig, pictureOptionsOf } from '../outputs/preview.ts';
import { BRIEF_NS, Destinations } from '../runtime/destinations.ts';
import { MAX_THREADS, threadsFor } from '../runtime/pool.ts';
import type { RunOptions } from '../runtime/progress.ts';
import type { Project } from '../scene/project.ts';
import { gridOf } from '../terrain/region.ts';
import { type LoadOptions, openProject, prepareForThreads } from './open.ts';
import { drawPicture } from './picture.ts';
import { Pool } from './tasks.ts';

export interface RenderReport {
  path: string;
  view: 'map' | 'globe';
  width: number;
  height: number;
  spacing_m: number;
  /** At the picture's middle. The azimuth is clockwise from true north. */
  sun: { azimuth_degrees: number; elevation_degrees: number };
  threads: number;
  seconds: number;
}

/** What the options leave out is as the config's first preview has it. */
function planWithPreview(project: Project, options: PictureOptions) {
  const index = project.config.outputs.findIndex(({ type }) => type === 'preview');
  const preview = project.config.outputs[index] as unknown as PreviewConfig | undefined;
  const region = preview?.region;
  const grid = region ? within(['outputs', index, 'region'], () => gridOf(region, project.body)) : project.mainGrid();
  const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
  return planPicture(project, grid, {
    ...(preview && pictureOptionsOf(options.time ? { ...preview, time: options.time } : preview)),
    ...given,
  });
}

export interface RenderOptions extends PictureOptions, RunOptions, LoadOptions {}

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
  if (extensionOf(path) !== '.png') refuse('path', 'must end in .png');
  if (options.time !== undefined && (options.sunAzimuth ?? options.sunElevation) !== undefined)
    refuse('time', "places the sun; leave out the sun's azimuth and elevation");
  const { signal, onProgress } = options;
  const open = await openProject(config, options);
  const plan = await open.project.document.locating(() => planWithPreview(open.project, options));
  const { view, width, height, spacingM } = plan;
  const costNs = plan.reliefNs + plan.paintNs;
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
    file.append(await Pool.with({ threads, signal }, (pool) => drawPicture(open, plan, pool, advance)));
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
