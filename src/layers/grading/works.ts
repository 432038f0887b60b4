/** The roads and pads that a layer is asked for, from wherever they are given. */
import { formatNumber, refuse, within } from '../../core/input/errors.ts';
import { unknownWord } from '../../core/input/validate.ts';
import { lerp } from '../../core/math/curves.ts';
import type { Pair } from '../../formats/projection.ts';
import { type Body, Frame } from '../../terrain/bodies/body.ts';
import type { Polygon } from '../../terrain/features/areas.ts';
import type { LayerContext } from '../../terrain/layer.ts';
import { checkPlace } from '../../terrain/region.ts';
import { readShapes, type Shape } from '../shared/geojson-shapes.ts';
import { type GradingConfig, MAX_WIDTH_M } from './schema.ts';

export interface Road {
  readonly name: string;
  readonly widthM: number;
  /** Stations, at most `stepOf` its width apart. */
  readonly points: readonly Pair[];
}

/** All ground within `radiusM` of its rings. A round pad's one ring is its centre, twice. */
export interface Pad {
  readonly rings: Polygon;
  readonly radiusM: number;
  readonly heightM: number | null;
}

export interface Works {
  readonly roads: Road[];
  readonly pads: Pad[];
}

const MAX_STATIONS = 2e6;
export const stepOf = (widthM: number): number => Math.min(4, Math.max(1, widthM));

/** Segments are cut evenly along the ground: across a pole or the date line, that is not so in coordinates. */
function stationsOn(points: readonly Pair[], stepM: number, body: Body): Pair[] {
  const [from, to, place] = [new Frame(), new Frame(), new Float64Array(2)];
  const stations = [points[0]];
  for (const [index, end] of points.slice(1).entries()) {
    const steps = Math.ceil(body.distanceM(...points[index], ...end) / stepM);
    body.setFrame(...points[index], from);
    body.setFrame(...end, to);
    for (let step = 1; step <= steps; step++) {
      const [x, y, z] = [0, 1, 2].map((axis) => lerp(from.values[axis], to.values[axis], step / steps));
      body.coordinatesAt(x, y, z, place, 0);
      const turns = body.whole ? Math.round(((stations.at(-1) as Pair)[0] - place[0]) / body.period) * body.period : 0;
      stations.push([place[0] + turns, place[1]]);
    }
  }
  return stations;
}

/** A property in metres, which a GIS may have saved as text or left blank. */
function measureOf({ properties }: Shape, name: string): number | null {
  const [key, value] =
    Object.entries(properties).find(([each]) => [name, `${name}_m`].includes(each.toLowerCase())) ?? [];
  if (value === undefined || value === null || value === '') return null;
  if (!Number.isFinite(Number(value)))
    refuse([], `a feature's ${key} is ${JSON.stringify(value)}; it must be a number of metres`);
  return Number(value);
}

export async function openWorks(config: GradingConfig, context: LayerContext): Promise<Works> {
  const { body, beneath, warn } = context;
  const works: Works = { roads: [], pads: [] };
  let stationCount = 0;
  const addRoad = (name: string, points: readonly Pair[], given: number | null) => {
    const widthM = given ?? config.width;
    if (!(widthM >= 0.2 && widthM <= MAX_WIDTH_M))
      refuse([], `a road is ${widthM} m wide; it must be from 0.2 to ${MAX_WIDTH_M}`);
    for (const [x, y] of points) checkPlace(body, x, y, ['points', 'points']);
    stationCount += points
      .slice(1)
      .reduce((sum, end, i) => sum + 1 + body.distanceM(...points[i], ...end) / stepOf(widthM), 0);
    if (stationCount > MAX_STATIONS)
      refuse([], `the roads are over ${formatNumber((MAX_STATIONS * stepOf(widthM)) / 1000)} km long; build fewer`);
    const stations = stationsOn(points, stepOf(widthM), body);
    if (stations.length > 1) works.roads.push({ name, widthM, points: stations });
  };
  const addRound = (centre: Pair, radiusM: number | null, heightM: number | null) => {
    checkPlace(body, ...centre);
    if (!(radiusM && radiusM > 0)) refuse([], 'a point is a round pad, so needs a radius above 0');
    works.pads.push({ rings: [[centre, centre]], radiusM, heightM });
  };

  for (const [index, { points, width }] of config.roads.entries())
    within(['roads', index], () =>
      addRoad(
        'road',
        points.map(([x, y]) => [x, y]),
        width,
      ),
    );
  for (const [index, { x, y, radius, height }] of config.pads.entries())
    within(['pads', index], () => addRound([x, y], radius, height));
  const { path } = config;
  await within('path', async () => {
    for (const shape of path === null ? [] : await readShapes(path, context, ['LineString', 'Polygon', 'Point'])) {
      const { type, parts, properties } = shape;
      if (type === 'LineString') addRoad(String(properties.name ?? 'road'), parts[0], measureOf(shape, 'width'));
      else if (type === 'Point') addRound(parts[0][0], measureOf(shape, 'radius'), measureOf(shape, 'height'));
      else works.pads.push({ rings: parts, radiusM: 0, heightM: measureOf(shape, 'height') });
    }
  });

  const isGiven = config.roads.length + config.pads.length > 0 || path !== null;
  if (isGiven && !config.marks) return works;
  const painted = beneath.base?.marks;
  if (!painted && config.marks) refuse('marks', 'needs a painted world with an overlay legend');
  if (!painted) refuse([], 'has nothing to build; give it roads, pads or a path');
  for (const [at, name] of config.marks?.entries() ?? [])
    if (!painted.names.includes(name)) refuse(['marks', at], unknownWord('mark', name, [...painted.names]));
  const shapes = await painted.shapesOf(config.marks ?? painted.built);
  if (shapes.length === 0 && config.marks) warn(`the overlay holds no ${config.marks.join(' or ')} to build`);
  for (const { name, isArea, widthM, points } of shapes) {
    if (isArea) works.pads.push({ rings: [points], radiusM: 0, heightM: null });
    else within('marks', () => addRoad(name, points, widthM));
  }
  return works;
}
