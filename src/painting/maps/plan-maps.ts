/** The maps that need no solve. */

import { wrap } from '../../core/math/curves.ts';
import { runEnd, viewOf } from '../../core/math/runs.ts';
import type { Fabric } from '../geology/fabric.ts';
import { traceOf } from '../geology/faults.ts';
import { ratesOf } from '../geology/rates.ts';
import type { Plan } from '../plan/planner.ts';
import { isLand, type Legend } from '../settings/legend.ts';
import type { Rgb } from '../settings/shared-fields.ts';
import { blockAt } from '../shape/blocks.ts';
import type { PlanetGrid } from '../shape/grid.ts';
import type { WorldShape } from '../shape/shape.ts';
import type { SketchedPlan } from '../sketch/sketch.ts';
import { blend, brief, indexedMap, rampMap, WATER, type WorldMap } from './image.ts';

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

/** Reads something at the middle of each pixel of a map, given there in pixels of the painting. */
function readAcross<Values extends Uint8Array | Int32Array>(
  out: Values,
  map: PlanetGrid,
  shape: WorldShape,
  read: (x: number, y: number) => number,
): Values {
  const [stepX, stepY] = [shape.width / map.width, shape.height / map.height];
  for (let row = 0, pixel = 0; row < map.height; row++) {
    for (let column = 0; column < map.width; column++) out[pixel++] = read((column + 0.5) * stepX, (row + 0.5) * stepY);
  }
  return out;
}

const classesOn = (map: PlanetGrid, shape: WorldShape) =>
  readAcross(
    new Uint8Array(map.width * map.height),
    map,
    shape,
    (x, y) => shape.classes[(y | 0) * shape.width + (x | 0)],
  );

function classMap({ shape, legend }: Plan, map: PlanetGrid): WorldMap {
  const classes = classesOn(map, shape);
  const key = legend.classes.map(({ name, rgb }) => ({ label: name, rgb: rgb ?? UNPAINTED_COLOUR }));
  const shown = key.filter((_, index) => !legend.classes[index].stroke);
  return indexedMap(
    map,
    key.map(({ rgb }) => rgb),
    (pixel) => classes[pixel],
    shown,
  );
}

/** What is left of a class's colour under the overlay. */
const DIMMED = 0.3;
const BACKDROP = [128, 128, 128];

/** The marks over the classes. Where several share a pixel the rarest shows, so that no road or village is lost. */
export function overlayMap({ shape, legend, overlayLegend, marks, markTallies }: Plan, map: PlanetGrid): WorldMap {
  const shown = new Uint8Array(map.width * map.height);
  const pixelsOf = [Infinity, ...markTallies.map(({ pixels }) => pixels)];
  const [perPxX, perPxY] = [map.width / shape.width, map.height / shape.height];
  for (let y = 0; marks && y < shape.height; y++) {
    const view = viewOf(marks.subarray(y * shape.width, (y + 1) * shape.width));
    for (let from = 0, to = 0; from < shape.width; from = to) {
      to = runEnd(view, from, shape.width);
      const mark = view.getUint8(from);
      for (let row = Math.floor(y * perPxY); mark > 0 && row < Math.min(map.height, (y + 1) * perPxY); row++) {
        for (let column = Math.floor(from * perPxX); column < Math.min(map.width, to * perPxX); column++) {
          const pixel = row * map.width + column;
          if (pixelsOf[mark] < pixelsOf[shown[pixel]]) shown[pixel] = mark;
        }
      }
    }
  }
  const classes = classesOn(map, shape);
  const key = overlayLegend?.marks.map(({ name, rgb }) => ({ label: name, rgb })) ?? [];
  const dimmed = legend.classes.map(({ rgb, sea }) => blend(sea ? WATER : BACKDROP, rgb ?? UNPAINTED_COLOUR, DIMMED));
  const colours = [...dimmed, ...key.map(({ rgb }) => rgb)];
  return indexedMap(map, colours, (pixel) => (shown[pixel] ? dimmed.length + shown[pixel] - 1 : classes[pixel]), key);
}

/** Hues a golden angle apart, so that any two regions close in number differ plainly. */
export const hueOf = (id: number): Rgb =>
  [0, 1, 2].map((channel) => Math.round(145 + 105 * Math.cos(2.39996 * id - (2 * Math.PI * channel) / 3)));

function regionMap({ shape }: Plan, map: PlanetGrid): WorldMap {
  const { regions, owners, blocks, land } = shape;
  const classes = classesOn(map, shape);
  const ids = readAcross(new Int32Array(classes.length), map, shape, (x, y) => owners[blockAt(blocks, x, y)]);
  const colours = [WATER, ...regions.flatMap(({ id }) => [blend(WATER, hueOf(id), 0.35), hueOf(id)])];
  const key = regions.map(({ id }) => ({ label: String(id), rgb: hueOf(id) }));
  return indexedMap(map, colours, (pixel) => (ids[pixel] < 0 ? 0 : 1 + 2 * ids[pixel] + land[classes[pixel]]), key);
}

/** The top of the uplift map's scale. It follows the classes' rates alone. */
const topUplift = ({ classes }: Legend) =>
  Math.max(...classes.filter(isLand).map(({ uplift_mm_yr, faults }) => (uplift_mm_yr ?? 0) * (faults ? 1.6 : 1.15))) ||
  1;

/** The two maps that a class's numbers change. */
export function rateMaps(plan: SketchedPlan, fabric: Fabric): { uplift: WorldMap; erodibility: WorldMap } {
  const { shape, manifest, faults } = plan;
  const { legend } = plan.sketch;
  const { lattice } = fabric;
  const { upliftMmYr, kMult } = ratesOf(fabric, legend, manifest, faults);
  const classes = classesOn(lattice, shape);
  const top = topUplift(legend);
  const uplift = rampMap(
    lattice,
    UPLIFT_COLOURS,
    (pixel) => (shape.land[classes[pixel]] ? Math.sqrt(upliftMmYr[pixel] / top) : Number.NaN),
    (t) => `${brief(top * t * t)} mm/yr`,
  );
  drawFaults(plan, uplift, lattice);
  const perLog = 0.5 / Math.log(ERODIBILITY_SPAN);
  const erodibility = rampMap(
    lattice,
    ERODIBILITY_COLOURS,
    (pixel) => (shape.land[classes[pixel]] ? 0.5 + perLog * Math.log(kMult[pixel]) : Number.NaN),
    (t) => `× ${brief(ERODIBILITY_SPAN ** (2 * t - 1))}`,
  );
  return { uplift: { ...uplift, key: [...uplift.key, { label: 'fault', rgb: FAULT_COLOUR }] }, erodibility };
}

function drawFaults({ faults }: Plan, { width, height, rgb }: WorldMap, { cellM }: PlanetGrid): void {
  for (const segment of faults.flatMap(({ segments }) => segments)) {
    const points = 2 + Math.min(Math.ceil((3 * segment.halfLengthM) / cellM), 4 * width);
    for (const [x, y] of traceOf(segment, points)) {
      const row = Math.floor(y / cellM);
      if (row >= 0 && row < height) rgb.set(FAULT_COLOUR, 3 * (row * width + wrap(Math.floor(x / cellM), width)));
    }
  }
}

/** The maps that need only the paintings. */
export const paintedMaps = ({ plan, map }: { plan: Plan; map: PlanetGrid }) => ({
  class: classMap(plan, map),
  regions: regionMap(plan, map),
  ...(plan.overlayLegend && { overlay: overlayMap(plan, map) }),
});

export const planMaps = (plan: SketchedPlan, fabric: Fabric) => ({
  ...paintedMaps({ plan, map: fabric.lattice }),
  ...rateMaps(plan, fabric),
});
