/** A hazard or illumination output over the part of a site that is in view. */
import { type Grid, middleOf, xAt, yAt } from '../../core/geometry/grid.ts';
import { HOUR_MS, parseTime } from '../../core/input/time.ts';
import { validate } from '../../core/input/validate.ts';
import { clamp } from '../../core/math/curves.ts';
import type { Pair } from '../../formats/projection.ts';
import { forEachBatch, GroundBatch, paste } from '../../surface/batch.ts';
import { metresAt } from '../../terrain/bodies/plane.ts';
import { cellSidesM, gridOf, regionSchema, spacingOf, unitsAt } from '../../terrain/region.ts';
import { configSchema } from '../config-schema.ts';
import { hazard } from '../hazard/index.ts';
import { illumination } from '../illumination/index.ts';
import type { Project } from '../project.ts';
import type { RasterPlan } from '../raster.ts';

export interface OverlayAsk {
  readonly type: keyof typeof KINDS;
  /** The middle of the view, and the side of the ground that is wanted around it. */
  readonly x: number;
  readonly y: number;
  readonly spanM: number;
  /** The start of a month of light, for a config with no such output. */
  readonly from: string;
}

export interface Overlay {
  readonly width: number;
  readonly height: number;
  readonly spacingM: number;
  /** In space: its first cell's outer corner, and the corner opposite. */
  readonly corners: [Pair, Pair];
  readonly bands: Float32Array[];
  /** The output's fields, and whether they are the config's own. */
  readonly settings: Record<string, unknown>;
  readonly isOwn: boolean;
  readonly warnings: string[];
}

/** Each takes about a second. */
const KINDS = { hazard: { output: hazard, mostCells: 512 }, illumination: { output: illumination, mostCells: 256 } };
const USUAL_FOOTPRINT_M = 4;
/** With fewer cells under a footprint, its roughness would be missed. */
const FOOTPRINT_CELLS = 4;
const MONTH_MS = 30 * 24 * HOUR_MS;

function usualOutput({ type, from }: OverlayAsk, spacingM: number) {
  const footprint = clamp(USUAL_FOOTPRINT_M, FOOTPRINT_CELLS * spacingM, 64 * spacingM);
  const fields = type === 'hazard' ? { footprint } : { from, to: new Date(parseTime(from) + MONTH_MS).toISOString() };
  return validate(configSchema(), { schema_version: 1, outputs: [{ type, path: 'overlay.tif', ...fields }] })
    .outputs[0];
}

/** Some cells of a grid, or of one that is coarser by a power of two, around a place. */
function regionAround({ body }: Project, whole: Grid, { type, x, y, spanM }: OverlayAsk, coarsestM: number) {
  const [ownM, { mostCells }] = [spacingOf(whole, body), KINDS[type]];
  const wantedCells = Math.min(spanM / ownM, Math.max(whole.width, whole.height));
  const halvings = Math.min(Math.ceil(Math.log2(wantedCells / mostCells)), Math.floor(Math.log2(coarsestM / ownM)));
  const spacingM = ownM * 2 ** Math.max(0, halvings);
  const [middle, sidesM] = [middleOf(whole), cellSidesM(whole, body)];
  const [across, up] = unitsAt(body, ...middle).map((unitM, axis) => {
    const [all, step] = [Math.floor(([whole.width, whole.height][axis] * sidesM[axis]) / spacingM), spacingM / unitM];
    const cells = clamp(all, 2, mostCells);
    const first = clamp(Math.round(([x, y][axis] - middle[axis]) / step + (all - cells) / 2), 0, all - cells);
    return { cells, centre: middle[axis] + (first - (all - cells) / 2) * step };
  });
  return { width: across.cells, height: up.cells, pixel_size: spacingM, centre_x: across.centre, centre_y: up.centre };
}

/** By the config's first such output, whose very values it has once the view is near enough. `said` hears its warnings. */
export async function overlayOf(project: Project, asked: OverlayAsk, said: readonly string[]): Promise<Overlay> {
  const { body, config } = project;
  const own = config.outputs.find(({ type }) => type === asked.type);
  const main = own?.region ? gridOf(own.region, body) : project.mainGrid();
  const whole = main ?? gridOf(regionSchema.parse({}), body);
  const settings: Record<string, unknown> = { ...(own ?? usualOutput(asked, spacingOf(whole, body))) };
  const region = regionAround(project, whole, asked, Number(settings.footprint ?? Infinity) / FOOTPRINT_CELLS);
  const { files } = (await KINDS[asked.type].output.plan({ ...settings, region }, project)) as RasterPlan;
  const [{ coverage, valuesOf, bands: count }] = files;
  const { grid, ground, spacingM } = coverage;
  const { width, height } = grid;
  const bands = Array.from({ length: count }, () => new Float32Array(width * height));
  forEachBatch(ground, grid, { column: 0, row: 0, width, height }, spacingM, (samples, part) => {
    for (const [band, values] of valuesOf(new GroundBatch(samples, ground), part).entries())
      paste(values, part, bands[band], width);
  });
  const prefix = `${settings.path}: `;
  const warnings = said.flatMap((message) => (message.startsWith(prefix) ? message.slice(prefix.length) : []));
  const cornerAt = (column: number, row: number) => metresAt(body, xAt(grid, column, row), yAt(grid, column, row));
  return {
    width,
    height,
    spacingM,
    corners: [cornerAt(0, 0), cornerAt(width, height)],
    bands,
    settings,
    isOwn: !!own,
    warnings,
  };
}
