/** The finest levels on a GPU, by the same recipes. The CPU makes the level that they start from. */
import { grownBy, type Tile } from '../../core/geometry/grid.ts';
import { Layout } from '../../core/kernels/device/words.ts';
import { type DevicePlane, recordStencil } from '../../core/kernels/stencil/device.ts';
import { planStencil, type Recipe, type StencilPlan } from '../../core/kernels/stencil/plan.ts';
import type { Axes } from '../../core/math/points.ts';
import { type Batch, type Kernel, layerShader } from '../../terrain/device/recording.ts';
import { finerDesign } from './design.ts';
import { PLANES } from './formulas.ts';
import { halved, planeOf } from './patches.ts';
import type { Pyramid } from './pyramid.ts';
import { raisesRanges } from './ranges.ts';
import { fromCentre, spanOf } from './reading.ts';
import type { Refinement } from './refinement.ts';

/** They hold all but a sixty-fourth of the cells. */
const DEVICE_LEVELS = 3;
/** Planes are laid out for sides in steps of this. */
const SIDE_STEP = 64;

/** `columns` and `rows` give each sample's place, in cells from the plane's first. */
const READ = new Layout('Read', {
  first: 'u32',
  stride: 'u32',
  columns: 'u32',
  rows: 'u32',
  cellM: 'f32',
  offsetM: 'f32',
  weight: 'f32',
});

/**
 * A record is a count, the address of the heights that the levels stand in for if not those so far, and that many reads.
 * With a count of 0, the metres to add to each sample follow it.
 */
const source = layerShader(/* wgsl */ `
  ${READ.wgsl}
  fn spline(values: vec4f, t: f32) -> f32 { return catmullRom(values.x, values.y, values.z, values.w, t); }

  fn apply(record: u32, sample: Sample, height: f32) -> f32 {
    if (words[record] == 0) { return height + numberAt(record + 1 + sample.index); }
    var sum = height;
    var replaced = height;
    if (words[record + 1] != 0) { replaced = numberAt(words[record + 1] + sample.index); }
    for (var index = 0u; index < words[record]; index++) {
      let read = readRead(record + 2 + index * ReadWords);
      let place = vec2(numberAt(read.columns + sample.cell.x), numberAt(read.rows + sample.cell.y));
      var lines: vec4f;
      for (var line = 0u; line < 4; line++) {
        let at = read.first + (u32(place.y) + line - 1) * read.stride + u32(place.x) - 1;
        lines[line] = spline(bitcast<vec4f>(vec4(work[at], work[at + 1], work[at + 2], work[at + 3])), fract(place.x));
      }
      sum += read.weight * (read.offsetM + read.cellM * spline(lines, fract(place.y)) - replaced);
    }
    return sum;
  }`);

const plans = new Map<Recipe, StencilPlan[]>();

function planFor(recipe: Recipe, { width, height }: Tile): StencilPlan {
  const steps = Math.ceil(Math.max(width, height) / SIDE_STEP);
  const bySide = plans.get(recipe) ?? [];
  plans.set(recipe, bySide);
  bySide[steps] ??= planStencil(recipe, steps * SIDE_STEP);
  return bySide[steps];
}

/** The least tile around one whose edges are those of its parent's cells. */
function evened({ column, row, width, height }: Tile): Tile {
  const [left, top] = [column, row].map((first) => 2 * Math.floor(first / 2));
  const [right, bottom] = [column + width, row + height].map((end) => 2 * Math.ceil(end / 2));
  return { column: left, row: top, width: right - left, height: bottom - top };
}

interface Recorded {
  readonly tile: Tile;
  readonly datumM: number;
  readonly planes: DevicePlane[];
}

/** Sends a level's cells as they are. */
function upload(pyramid: Pyramid, { words }: Batch, level: number, tile: Tile, planeCount: number): Recorded {
  const patches = pyramid.level(level);
  const middle = { column: tile.column + (tile.width >> 1), row: tile.row + (tile.height >> 1), width: 1, height: 1 };
  const [datumM] = patches.read(0, middle, 0);
  const values = Array.from({ length: planeCount }, () =>
    patches.scratch.array(Float32Array, tile.width * tile.height),
  );
  patches.fill(
    0,
    tile,
    values.map((plane) => planeOf(plane, tile.width)),
    datumM,
    patches.cellM,
  );
  return {
    tile,
    datumM,
    planes: values.map((plane) => ({ first: words.putFloats(plane), stride: tile.width, isGiven: true })),
  };
}

/** Records a level over at least a tile, after those that it needs. Returns them all, the finest first. */
function recordLevels(pyramid: Pyramid, batch: Batch, level: number, wanted: Tile, count: number): Recorded[] {
  const tile = evened(wanted);
  const { recipe, knobs } = finerDesign(pyramid.brief, level);
  const plan = planFor(recipe, tile);
  const under = halved(tile);
  const needed = grownBy(under, Math.max(...[...plan.inputs.values()].map(({ margin }) => margin)));
  const above =
    count > 1
      ? recordLevels(pyramid, batch, level - 1, needed, count - 1)
      : [upload(pyramid, batch, level - 1, needed, recipe.outputs.length)];
  const [{ tile: parent, datumM, planes }] = above;
  const inputs = planes.map((plane, index) => {
    const first = plane.first + (under.row - parent.row) * plane.stride + under.column - parent.column;
    // Heights are in cells, which have halved.
    return [PLANES[index], { ...plane, first, scale: index === 0 ? 2 : 1 }];
  });
  const job = pyramid.jobOf(level, 0, tile, datumM, knobs);
  return [{ tile, datumM, planes: recordStencil(batch.stages, plan, job, Object.fromEntries(inputs)) }, ...above];
}

/** Samples that form no grid, as those of a turned raster do not, take their detail from the CPU. */
function recordGiven(refinement: Refinement, amount: number, { words, samples }: Batch): number {
  const detail = new Float64Array(samples.count);
  refinement.addDetail(samples, refinement.pyramid.source.beneath.evaluate(samples), detail, amount);
  const at = words.putInts([0]);
  words.putFloats(detail.map((metres) => metres || 0));
  return at;
}

export function refineKernel(refinement: Refinement, amount: number, spacingM: number): Kernel | string {
  const { pyramid } = refinement;
  const { sheet, beneath, smoothAt } = pyramid.source;
  const levels = refinement.detailLevelsAt(spacingM);
  if (levels.length === 0) return { source, record: () => 0 };
  const finest = levels[levels.length - 1].level;
  if (sheet.cellsAcross) return 'it lies on a whole body';
  if (levels[0].level === 0) return "the grid is about as coarse as its source's";
  // Their many rounds would turn a GPU's last digits into other valleys.
  let count = 0;
  while (count < Math.min(DEVICE_LEVELS, finest) && !raisesRanges(finerDesign(pyramid.brief, finest - count).recipe))
    count++;
  if (count < levels.length) return 'the grid is so coarse that it raises whole ranges';

  const inCells = ({ xs, ys }: Axes, level: number) =>
    [xs, ys].map((axis) => axis.map((place) => fromCentre(place, 2 ** level)));
  /** The batches of a sweep share one recording of the levels. */
  const recorded = new WeakMap<Axes, Recorded[]>();

  function levelsOver(batch: Batch, swept: Axes): Recorded[] {
    const cells = inCells(sheet.axesOf?.(swept) as Axes, finest);
    const [[column, width], [row, height]] = cells.map((axis) => spanOf(axis, 0, axis.length, 1));
    const made = recordLevels(pyramid, batch, finest, { column, row, width, height }, count);
    recorded.set(swept, made);
    return made;
  }

  function record(batch: Batch): number {
    const { words, samples } = batch;
    const places = samples.axes && sheet.axesOf?.(samples.axes);
    if (!samples.axes || !places) return recordGiven(refinement, amount, batch);
    const made = (samples.sweep && recorded.get(samples.sweep)) ?? levelsOver(batch, samples.sweep ?? samples.axes);
    const reads = levels.map(({ level, share }) => {
      const { tile, datumM, planes } = made[finest - level];
      const [xs, ys] = inCells(places, level);
      return {
        ...planes[0],
        columns: words.putFloats(xs.map((x) => x - tile.column)),
        rows: words.putFloats(ys.map((y) => y - tile.row)),
        cellM: pyramid.gridOf(level).cellM,
        offsetM: datumM - batch.levelM,
        weight: amount * share,
      };
    });
    const smooth = beneath.layers.length > 0 ? batch.putHeights(smoothAt(samples, new Float64Array())) : 0;
    const at = words.putInts([reads.length, smooth]);
    for (const read of reads) READ.put(words, read);
    return at;
  }
  return { source, record };
}
