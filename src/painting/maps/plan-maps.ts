/** The maps that need no solve. */

import { wrap } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import { runEnd, viewOf } from '../../core/math/runs.ts';
import type { Fabric } from '../geology/fabric.ts';
import { traceOf } from '../geology/faults.ts';
import { ratesOf } from '../geology/rates.ts';
import type { Size } from '../picture/picture.ts';
import type { Plan } from '../plan/planner.ts';
import { isLand, type Legend } from '../settings/legend.ts';
import type { Rgb } from '../settings/shared-fields.ts';
import type { PlanetGrid } from '../shape/grid.ts';
import type { RatedPlan } from '../sketch/sketch.ts';
import { allOf, type Band, blend, brief, indexedMap, rampMap, WATER, type WorldMap } from './image.ts';

const UPLIFT_COLOURS = [
  [52, 78, 62],
  [112, 148, 74],
  [222, 196, 92],
  [214, 104, 56],
  [250, 232, 226],
];
const ERODIBILITY_COLOURS = [
  [72, 52, 128],
  [128, 132, 184],
  [226, 222, 214],
  [226, 164, 84],
  [160, 72, 28],
];
/** The erodibility map runs from one over this to this. */
const ERODIBILITY_SPAN = 4;
const FAULT_COLOUR = [0, 255, 255];
const UNPAINTED_COLOUR = [200, 200, 200];

type Values = Uint8Array | Int32Array | Float32Array;

function pick(values: Values, start: number, columns: Int32Array, out: Values, to: number): void {
  for (let x = 0; x < columns.length; x++) out[to + x] = values[start + columns[x]];
}

/** Reads a raster over the whole world at the middle of each pixel of a band. Its values start at `firstRow`. */
function readAcross<Out extends Values>(
  values: Values,
  raster: Size,
  map: Size,
  { fromRow, toRow }: Band,
  out: Out,
  firstRow = 0,
): Out {
  const columns = new Int32Array(map.width).map((_, x) => ((x + 0.5) * raster.width) / map.width);
  for (let row = fromRow; row < toRow; row++) {
    const start = raster.width * (Math.floor(((row + 0.5) * raster.height) / map.height) - firstRow);
    pick(values, start, columns, out, (row - fromRow) * map.width);
  }
  return out;
}

const indicesOver = (values: Values, raster: Size, map: Size, band: Band): Int32Array =>
  readAcross(values, raster, map, band, new Int32Array(map.width * (band.toRow - band.fromRow)));

/** The same for a field of a fabric that covers the band. */
export const readFabric = <Out extends Values>(
  { lattice, window }: Fabric,
  values: Values,
  map: Size,
  band: Band,
  out: Out,
): Out => readAcross(values, lattice, map, band, out, window.row);

export function translated(indices: Int32Array, table: Uint8Array): Uint8Array {
  const values = new Uint8Array(indices.length);
  for (let pixel = 0; pixel < indices.length; pixel++) values[pixel] = table[indices[pixel]];
  return values;
}

function classMap({ legend }: Plan, map: PlanetGrid, classes: Int32Array): WorldMap {
  const key = legend.classes.map(({ name, rgb }) => ({ label: name, rgb: rgb ?? UNPAINTED_COLOUR }));
  const shown = key.filter((_, index) => !legend.classes[index].stroke);
  return indexedMap(
    map.width,
    key.map(({ rgb }) => rgb),
    classes,
    shown,
  );
}

/** What is left of a class's colour under the overlay. */
const DIMMED = 0.3;
const BACKDROP = [128, 128, 128];

/** The marks over the classes. Where several share a pixel the rarest shows, so that no road or village is lost. */
export function overlayMap(
  { shape, legend, overlayLegend, marks, markTallies }: Plan,
  map: PlanetGrid,
  band = allOf(map),
): WorldMap {
  const { fromRow, toRow } = band;
  const indices = indicesOver(shape.classes, shape, map, band);
  const key = overlayLegend?.marks.map(({ name, rgb }) => ({ label: name, rgb })) ?? [];
  const dimmed = legend.classes.map(({ rgb, sea }) => blend(sea ? WATER : BACKDROP, rgb ?? UNPAINTED_COLOUR, DIMMED));
  const pixelsOf = [...dimmed.map(() => Infinity), ...markTallies.map(({ pixels }) => pixels)];
  const [perPxX, perPxY] = [map.width / shape.width, map.height / shape.height];
  for (let y = Math.max(0, Math.floor(fromRow / perPxY) - 1); marks && y < shape.height && y * perPxY < toRow; y++) {
    const view = viewOf(marks.subarray(y * shape.width, (y + 1) * shape.width));
    const [top, bottom] = [Math.max(fromRow, Math.floor(y * perPxY)), Math.min(toRow, (y + 1) * perPxY)];
    for (let from = 0, to = 0; from < shape.width; from = to) {
      to = runEnd(view, from, shape.width);
      const index = dimmed.length + view.getUint8(from) - 1;
      for (let row = top; index >= dimmed.length && row < bottom; row++) {
        for (let column = Math.floor(from * perPxX); column < Math.min(map.width, to * perPxX); column++) {
          const pixel = (row - fromRow) * map.width + column;
          if (pixelsOf[index] < pixelsOf[indices[pixel]]) indices[pixel] = index;
        }
      }
    }
  }
  return indexedMap(map.width, [...dimmed, ...key.map(({ rgb }) => rgb)], indices, key);
}

/** Hues a golden angle apart, so that any two regions close in number differ plainly. */
export const hueOf = (id: number): Rgb =>
  [0, 1, 2].map((channel) => Math.round(145 + 105 * Math.cos(2.39996 * id - (2 * Math.PI * channel) / 3)));

/** Each region has one colour for its margin and the next for its land. In place. */
function regionIndices(ids: Int32Array, isLand: Uint8Array): Int32Array {
  for (let pixel = 0; pixel < ids.length; pixel++) ids[pixel] = Math.max(0, 1 + 2 * ids[pixel] + isLand[pixel]);
  return ids;
}

function regionMap({ shape }: Plan, map: PlanetGrid, band: Band, classes: Int32Array): WorldMap {
  const { regions, owners, blocks, land } = shape;
  const indices = regionIndices(indicesOver(owners, blocks, map, band), translated(classes, land));
  const colours = [WATER, ...regions.flatMap(({ id }) => [blend(WATER, hueOf(id), 0.35), hueOf(id)])];
  const key = regions.map(({ id }) => ({ label: String(id), rgb: hueOf(id) }));
  return indexedMap(map.width, colours, indices, key);
}

/** The top of the uplift map's scale. It follows the classes' rates alone. */
const topUplift = ({ classes }: Legend) =>
  Math.max(...classes.filter(isLand).map(({ uplift_mm_yr, faults }) => (uplift_mm_yr ?? 0) * (faults ? 1.6 : 1.15))) ||
  1;

/** The two maps that a class's numbers change. The fabric may be coarser than they are, and must cover the band. */
export function rateMaps(plan: RatedPlan, fabric: Fabric, map = fabric.lattice, band = allOf(map)) {
  const { shape, manifest, faults } = plan;
  const { legend } = plan.sketch;
  const { upliftMmYr, kMult } = ratesOf(fabric, legend, manifest, faults);
  const water = translated(
    indicesOver(shape.classes, shape, map, band),
    shape.land.map((isLand) => (isLand ? 0 : 255)),
  );
  const [land, values, top] = [{ width: map.width, water }, new Float32Array(water.length), topUplift(legend)];
  const uplift = rampMap(land, readFabric(fabric, upliftMmYr, map, band, values), {
    colours: UPLIFT_COLOURS,
    most: top,
    isRoot: true,
    labelAt: (t) => `${brief(top * t * t)} mm/yr`,
  });
  drawFaults(plan, uplift, map, band);
  const erodibility = rampMap(land, readFabric(fabric, kMult, map, band, values), {
    colours: ERODIBILITY_COLOURS,
    most: ERODIBILITY_SPAN,
    isRoot: true,
    placeOf: (t) => 1 + Math.log(t) / Math.log(ERODIBILITY_SPAN),
    labelAt: (t) => `× ${brief(power(ERODIBILITY_SPAN, 2 * t - 1))}`,
  });
  return { uplift: { ...uplift, key: [...uplift.key, { label: 'fault', rgb: FAULT_COLOUR }] }, erodibility };
}

function drawFaults(
  { faults }: Plan,
  { width, height, rgb }: WorldMap,
  { cellM }: PlanetGrid,
  { fromRow }: Band,
): void {
  for (const segment of faults.flatMap(({ segments }) => segments)) {
    const reachM = Math.abs(segment.alongY) * segment.halfLengthM + Math.abs(segment.bowM);
    if (Math.abs(segment.y - (fromRow + height / 2) * cellM) > reachM + (height / 2 + 1) * cellM) continue;
    const points = 2 + Math.min(Math.ceil((3 * segment.halfLengthM) / cellM), 4 * width);
    for (const [x, y] of traceOf(segment, points)) {
      const row = Math.floor(y / cellM) - fromRow;
      if (row >= 0 && row < height) rgb.set(FAULT_COLOUR, 3 * (row * width + wrap(Math.floor(x / cellM), width)));
    }
  }
}

/** The maps that need only the paintings. */
export function paintedMaps({ plan, map, band = allOf(map) }: { plan: Plan; map: PlanetGrid; band?: Band }) {
  const classes = indicesOver(plan.shape.classes, plan.shape, map, band);
  return {
    class: classMap(plan, map, classes),
    regions: regionMap(plan, map, band, classes),
    ...(plan.overlayLegend && { overlay: overlayMap(plan, map, band) }),
  };
}
