/** The heights of all roads and pads, solved together so that they meet where they touch. */

import { InputError } from '../../core/input/errors.ts';
import type { Points } from '../../core/math/points.ts';
import { baseCellM } from '../../terrain/base.ts';
import { Lines } from '../../terrain/features/lines.ts';
import type { Ground } from '../../terrain/ground.ts';
import { MAX_BATCH, Samples } from '../../terrain/samples.ts';
import { noWater } from '../../terrain/water.ts';
import { STATIONS_APART } from './limits.ts';
import { Network } from './network.ts';
import { PadSite } from './pads.ts';
import type { GradingConfig } from './schema.ts';
import { type Road, stepOf, type Works } from './works.ts';

/** For each station of each road in turn, and then for each pad. */
export type Levels = {
  /** NaN where the ground has no data anywhere along the way. */
  readonly heightsM: Float64Array;
  /** How far from that the ground lies; for a pad, at most. */
  readonly depthsM: Float32Array;
};

/** Dry works stay this far above a lake or the sea. */
const FREEBOARD_M = 0.3;

const PLAIN_CELLS = 3;

/** Where roads meet at an angle of more than this sine, they ease to this share of the greatest grade. */
const [CROSSING_SINE, JUNCTION_GRADE] = [0.2, 0.25];

/** The ground at some places, and the surface of any water there. Ground within `plainM` of a river counts as water. */
export function survey(ground: Ground, { x, y }: Points, spacingM: number, plainM = 0) {
  const [groundM, watersM, stillM] = [0, 0, 0].map(() => new Float64Array(x.length));
  for (let first = 0; first < x.length; first += MAX_BATCH) {
    ground.scratch.scoped(() => {
      const samples = new Samples(
        ground.body,
        { x: x.subarray(first, first + MAX_BATCH), y: y.subarray(first, first + MAX_BATCH) },
        spacingM,
      );
      const [water, levelsM] = [noWater(samples), new Float32Array(samples.count).fill(ground.seaLevelM ?? -Infinity)];
      const heights = ground.evaluate(samples, undefined, water);
      ground.field('water_level')?.(samples, levelsM);
      const riversM = new Float32Array(samples.count).fill(Infinity);
      if (plainM > 0) ground.field('river_distance')?.(samples, riversM);
      groundM.set(heights, first);
      stillM.set(levelsM, first);
      watersM.set(
        water.levelsM.map((levelM, i) =>
          Number.isNaN(levelM) && (water.channels[i] > 0 || riversM[i] < plainM) ? heights[i] : levelM,
        ),
        first,
      );
    });
  }
  return { groundM, watersM, stillM };
}

/** A Gaussian mean along a line, which narrows toward the ends so that a slope keeps its heights there. */
function smoothed(heightsM: Float64Array, alongM: Float64Array, sigmaM: number): Float64Array {
  const lengthM = alongM[alongM.length - 1];
  return heightsM.map((ownM, station) => {
    const reachM = Math.min(2.5 * sigmaM, alongM[station], lengthM - alongM[station]);
    let [sum, total] = [0, 0];
    for (const step of [-1, 1]) {
      for (let other = station + Math.max(0, step); Math.abs(alongM[other] - alongM[station]) < reachM; other += step) {
        if (Number.isNaN(heightsM[other])) continue;
        const weight =
          Math.exp(-0.5 * ((2.5 * (alongM[other] - alongM[station])) / reachM) ** 2) *
          (alongM[other + 1] - alongM[other - 1]);
        sum += weight * heightsM[other];
        total += weight;
      }
    }
    return total > 0 ? sum / total : ownM;
  });
}

export const pointsOf = (roads: readonly Road[]): Points => ({
  x: Float64Array.from(roads.flatMap(({ points }) => points.map(([x]) => x))),
  y: Float64Array.from(roads.flatMap(({ points }) => points.map(([, y]) => y))),
});

/** Where each road's stations start, and last of all where the pads do. */
export function firstStations(roads: readonly Road[]): number[] {
  const firsts = [0];
  for (const { points } of roads) firsts.push(firsts[firsts.length - 1] + points.length);
  return firsts;
}

/** Ties each station to the roads that pass over it, and to the pad that it lies on. */
function joinUp(network: Network, { roads }: Works, sites: PadSite[], ground: Ground, grade: number): void {
  const { body, base, scratch } = ground;
  const [{ x, y }, firsts] = [pointsOf(roads), firstStations(roads)];
  const lines = new Lines(
    body,
    roads.map(({ points, widthM }) => ({ points, reachM: (widthM + stepOf(widthM)) / 2 })),
  );
  const headingAt = (station: number, road: number) => {
    const from = Math.min(station, firsts[road + 1] - 2);
    const eastM = Math.sign(x[from + 1] - x[from]) * body.distanceM(x[from], y[from], x[from + 1], y[from]);
    return Math.atan2(Math.sign(y[from + 1] - y[from]) * body.distanceM(x[from], y[from], x[from], y[from + 1]), eastM);
  };
  const shifts = base?.periodM ? [0, -base.periodM, base.periodM] : [0];
  for (const [road, first] of firsts.slice(0, -1).entries()) {
    for (let start = first; start < firsts[road + 1]; start += 1024) {
      for (const shift of shifts) {
        const end = Math.min(firsts[road + 1], start + 1024);
        scratch.scoped(() => {
          const samples = new Samples(
            body,
            { x: x.subarray(start, end).map((east) => east + shift), y: y.subarray(start, end) },
            0,
          );
          lines.forEachNear(samples, (sample, _, line, segment) => {
            for (const other of [firsts[line] + segment, firsts[line] + segment + 1]) {
              const station = start + sample;
              const apartM = body.distanceM(x[station] + shift, y[station], x[other], y[other]);
              const isOwn = line === road && Math.abs(other - station) < STATIONS_APART;
              if (isOwn) continue;
              const isCrossing = Math.abs(Math.sin(headingAt(station, road) - headingAt(other, line))) > CROSSING_SINE;
              network.link(station, other, (isCrossing ? JUNCTION_GRADE : 1) * grade * apartM);
            }
          });
          const around = body.discAround(samples.window);
          for (const [pad, site] of sites.entries()) {
            const distancesM = scratch.scoped(() => site.distancesM(samples, around)?.slice());
            for (const [sample, distanceM] of distancesM?.entries() ?? [])
              if (distanceM < Infinity) network.link(start + sample, firsts[roads.length] + pad, 0);
          }
        });
      }
    }
  }
}

export function solveLevels(works: Works, config: GradingConfig, ground: Ground): Levels {
  const { roads, pads } = works;
  const { body, scratch } = ground;
  const firsts = firstStations(roads);
  const count = firsts[roads.length] + pads.length;
  const [groundM, wantedM, spreadsM] = [0, 0, 0].map(() => new Float64Array(count));
  const [leastM, mostM] = [-Infinity, Infinity].map((limit) => new Float64Array(count).fill(limit));
  const network = new Network(count);
  // A painted world is surveyed on its bake, since refining all the ground along its roads would take long. Its rivers
  // wind on finer ground, so roads keep their clearance over the whole plain.
  const distanceOf = ground.field('river_distance');
  const finestM = distanceOf && ground.base ? baseCellM(ground.base, body) : 0;

  for (const [index, road] of roads.entries()) {
    const [first, { points }] = [firsts[index], road];
    const found = survey(ground, pointsOf([road]), Math.max(finestM, stepOf(road.widthM)), PLAIN_CELLS * finestM);
    const alongM = new Float64Array(points.length);
    for (let i = 0; i < points.length; i++) {
      leastM[first + i] = !Number.isNaN(found.watersM[i])
        ? found.watersM[i] + config.bridge_clearance
        : Math.min(found.groundM[i], found.stillM[i] + FREEBOARD_M);
      if (Number.isNaN(leastM[first + i])) leastM[first + i] = -Infinity;
      if (i === 0) continue;
      const stepM = body.distanceM(...points[i - 1], ...points[i]);
      alongM[i] = alongM[i - 1] + stepM;
      network.link(first + i - 1, first + i, config.max_grade * stepM);
    }
    groundM.set(found.groundM, first);
    wantedM.set(
      smoothed(
        found.groundM.map((heightM, i) => Math.max(heightM, leastM[first + i])),
        alongM,
        config.smoothing / 2,
      ),
      first,
    );
  }

  // A road is level for a step before it reaches a pad, so that the two meet exactly at the edge.
  const sites = pads.map((pad) => new PadSite(body, pad, 4));
  const padsM = sites.map((site, index) => {
    const [node, { spacingM, ...places }] = [firsts[roads.length] + index, site.surveyed()];
    const found = survey(ground, places, Math.max(finestM, spacingM));
    const distancesM = scratch.scoped(() =>
      site.distancesM(new Samples(body, places, spacingM))?.slice(),
    ) as Float64Array;
    const dryM = found.groundM.filter(
      (heightM, i) => distancesM[i] < 1e-6 && !Number.isNaN(heightM) && Number.isNaN(found.watersM[i]),
    );
    const { heightM } = pads[index];
    groundM[node] = dryM.reduce((sum, each) => sum + each, 0) / dryM.length;
    spreadsM[node] = Math.max(0, ...dryM.map((each) => Math.abs(each - groundM[node])));
    // Below the rivers that cross it, a pad would flood.
    leastM[node] =
      heightM ??
      Math.max(
        found.stillM[0] + FREEBOARD_M,
        ...found.watersM.filter((levelM, i) => distancesM[i] === 0 && levelM < groundM[node]),
      );
    mostM[node] = heightM ?? Infinity;
    return heightM ?? groundM[node];
  });
  joinUp(network, works, sites, ground, config.max_grade);

  // Pads come first: roads give way to them, unless two lie too close for the grade between them.
  const onlyPads = new Float64Array(count).fill(Number.NaN);
  onlyPads.set(padsM, firsts[roads.length]);
  const settledM = network
    .nearest(onlyPads)
    .map((heightM, node) => (Number.isNaN(onlyPads[node]) ? Number.NaN : heightM));
  const [lowM, highM] = [-Infinity, Infinity].map((none) =>
    settledM.map((heightM) => (Number.isNaN(heightM) ? none : heightM)),
  );
  wantedM.set(padsM, firsts[roads.length]);
  const [padFloorM, padCeilingM, floorM, ceilingM] = [
    network.over(lowM),
    network.under(highM),
    network.over(leastM),
    network.under(mostM),
  ];
  if (floorM.some((heightM, node) => heightM > ceilingM[node] + 1e-6))
    throw new InputError("a road cannot reach a pad's height within max_grade; raise that, or leave the height out");
  const between = (heightM: number, low: number, high: number) => Math.max(low, Math.min(high, heightM));
  const heightsM = network
    .nearest(wantedM)
    .map((heightM, node) =>
      between(between(heightM, padFloorM[node], padCeilingM[node]), floorM[node], ceilingM[node]),
    );
  const depthsM = Float32Array.from(
    heightsM,
    (heightM, node) => (Math.abs(heightM - groundM[node]) || 0) + spreadsM[node],
  );
  return { heightsM, depthsM };
}
