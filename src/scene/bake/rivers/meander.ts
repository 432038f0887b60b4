/** A channel's bends about the middle of its flood plain. */

import { threadScratch } from '../../../core/kernels/memory.ts';
import { clamp, lerp, smoothstep } from '../../../core/math/curves.ts';
import { mix } from '../../../core/math/hash.ts';
import { power } from '../../../core/math/power.ts';
import { between, betweenAll, curved, smoothed, wave, wavesAt } from './curves.ts';

/** Leopold and Wolman (1960): a meander is about eleven widths long. */
export const WAVELENGTH_WIDTHS = 11;
/** In widths: the distance between nodes, the furthest that a bend reaches, and how far a confluence steers it. */
const [STEP_WIDTHS, MOST_OUT_WIDTHS, JOINING_WIDTHS] = [0.8, 5, 2];
/** In widths: how far upstream a bend is felt, and how near a neck comes before it is cut off. */
const [MEMORY_WIDTHS, NECK_WIDTHS] = [1.5, 1.5];
/** A belt strays by this share of each length that it wanders over, down to so many widths. */
const [WANDER, LEAST_WANDER_WIDTHS] = [0.3, 16];
/** Under this, no bank of a reach would move by much. */
const LEAST_RATE = 0.05;
const [ROUNDS, ROUNDS_A_RESAMPLING, LONGEST_LOOP_NODES] = [120, 15, 60];

export interface Valley {
  /** For each node of the plain's axis. `flat` is 1 where a river meanders freely. */
  readonly columns: Float64Array;
  readonly rows: Float64Array;
  readonly plainsM: Float64Array;
  readonly flat: Float64Array;
  /** How far to either side the valley has a floor. */
  readonly floorsM: Float64Array;
  readonly widthM: number;
  readonly key: number;
  readonly cellM: number;
  readonly squeeze: number;
  /** The way that it must run at either end, in columns and rows, if another reach or the sea lies there. */
  readonly headings: readonly (number[] | undefined)[];
}

/** For each node of a channel. */
export interface Channel {
  readonly columns: Float64Array;
  readonly rows: Float64Array;
  /** How far down the axis's nodes it has come. This never falls, though a loop may turn back. */
  readonly places: Float64Array;
  /** How sharply it turns to the right: about 1 in a tight bend. */
  readonly turns: Float64Array;
}

/** A line in widths east and south of the valley's first node, with each node's place along the axis. */
type Line = [xs: Float64Array, ys: Float64Array, places: Float64Array];

/** Even steps along a line. A loop whose neck has closed is left out. */
function resampled([xs, ys, places]: Line, step: number, neck: number): Line {
  const [kept, lengths] = [[0], [0]];
  for (let node = 0; node + 1 < xs.length; ) {
    let next = node + 1;
    for (let far = node + 8; neck > 0 && far < Math.min(xs.length, node + LONGEST_LOOP_NODES); far++) {
      const gap = Math.sqrt((xs[far] - xs[node]) ** 2 + (ys[far] - ys[node]) ** 2);
      if (gap < neck) next = far;
      else far += Math.floor((gap - neck) / (2 * step));
    }
    lengths.push(lengths[lengths.length - 1] + Math.sqrt((xs[next] - xs[node]) ** 2 + (ys[next] - ys[node]) ** 2));
    kept.push(next);
    node = next;
  }
  const total = lengths[lengths.length - 1];
  const count = Math.max(2, Math.round(total / step));
  const out = [0, 1, 2].map(() => new Float64Array(count + 1)) as Line;
  for (let i = 0, at = 0; i <= count; i++) {
    while (at + 2 < kept.length && lengths[at + 1] < (total * i) / count) at++;
    const share = i === count ? 1 : ((total * i) / count - lengths[at]) / (lengths[at + 1] - lengths[at]) || 0;
    out[0][i] = lerp(xs[kept[at]], xs[kept[at + 1]], share);
    out[1][i] = lerp(ys[kept[at]], ys[kept[at + 1]], share);
    out[2][i] = lerp(places[kept[at]], places[kept[at + 1]], share);
  }
  return out;
}

/** One over the radius at each node, and positive for a turn to the right. */
function curvatures([xs, ys]: Line): Float64Array {
  const out = new Float64Array(xs.length);
  for (let i = 1; i + 1 < xs.length; i++) {
    const east = (xs[i + 1] - xs[i - 1]) / 2;
    const south = (ys[i + 1] - ys[i - 1]) / 2;
    const square = east * east + south * south + 1e-3;
    const cross = east * (ys[i + 1] - 2 * ys[i] + ys[i - 1]) - south * (xs[i + 1] - 2 * xs[i] + xs[i - 1]);
    out[i] = clamp(cross / (square * Math.sqrt(square)), -1, 1);
  }
  return out;
}

/**
 * Bends grow as real ones do: the outer bank retreats by the curvature a little way upstream (Howard and Knutson 1984),
 * here until it meets the edge of the plain. `beltsM` is how far the channel then reaches from each node of the axis.
 */
export function meander(valley: Valley): { channel: Channel; beltsM: Float64Array } {
  const { columns, rows, plainsM, flat, key, cellM, squeeze } = valley;
  const widthM = Math.max(valley.widthM, 1);
  const [across, down] = [(squeeze * cellM) / widthM, cellM / widthM];
  const axis = [columns.map((column) => (column - columns[0]) * across), rows.map((row) => (row - rows[0]) * down)];
  const last = rows.length - 1;
  const rooms = plainsM.map((plainM) => clamp(plainM / widthM - 0.5, 0.15, MOST_OUT_WIDTHS));
  // Both ends stay on the axis, where other reaches meet it.
  const freedomAt = (place: number) => smoothstep((Math.min(place, last - place) * down) / 4);
  const count = Math.ceil((last * Math.max(down, 1)) / STEP_WIDTHS);
  const starts = new Float64Array(count + 1).map((_, i) => (last * i) / count);
  // Where a cell is many meanders long, the belt itself wanders between the axis's nodes.
  const homes = axis.map((values, way) => homesOf(values, starts, valley, down, 8 + way));
  const nudged = homes.map((values, way) => {
    const [near, far] = [wavesAt(mix(key, way), starts, down / 4.5), wavesAt(mix(key, way + 2), starts, down / 14)];
    for (let i = 0; i <= count; i++)
      near[i] =
        values[i] +
        freedomAt(starts[i]) * Math.min(0.9, 0.35 + 0.6 * between(rooms, starts[i])) * (near[i] + 1.6 * far[i]);
    return near;
  });
  // Some banks are harder than others.
  const rates = wavesAt(~key, starts, down / 17);
  for (let i = 0; i <= count; i++)
    rates[i] = freedomAt(starts[i]) * between(flat, starts[i]) * clamp(0.85 + 0.6 * rates[i], 0.15, 1);
  let line = resampled([nudged[0], nudged[1], starts], STEP_WIDTHS, 0);
  const rounds = rates.some((rate) => rate > LEAST_RATE) ? ROUNDS : 0;
  for (let round = 0; round < rounds; round += ROUNDS_A_RESAMPLING) {
    const [nodeRates, homeXs, homeYs] = [rates, ...homes].map((values) => betweenAll(values, line[2], count / last));
    migrate(line, nodeRates, [homeXs, homeYs, betweenAll(rooms, line[2], 1)]);
    line = resampled(line, STEP_WIDTHS, NECK_WIDTHS);
  }
  line = resampled(line.map((values) => smoothed(values, 1)) as Line, STEP_WIDTHS / 2, 0).map((values) =>
    smoothed(values, 2),
  ) as Line;
  const [xs, ys, places] = line;
  for (const [end, heading] of valley.headings.entries())
    if (heading) steer([xs, ys], end === 1, [heading[0] * squeeze, heading[1]], (2 * JOINING_WIDTHS) / STEP_WIDTHS);
  const beltsM = beltsOf(line, axis, down, widthM, (MOST_OUT_WIDTHS + 1) * widthM + WANDER * cellM);
  const channel = {
    columns: xs.map((x) => columns[0] + x / across),
    rows: ys.map((y) => rows[0] + y / down),
    places,
    turns: smoothed(curvatures(line), 6).map((curvature) => 3 * curvature),
  };
  return { channel, beltsM: smoothed(beltsM, Math.ceil(8 / down ** 2)) };
}

/** One coordinate of the axis at each start, with the belt's own wandering. `down` is the widths in a cell. */
function homesOf(axis: Float64Array, starts: Float64Array, valley: Valley, down: number, firstOctave: number) {
  const [homes, last] = [new Float64Array(starts.length), axis.length - 1];
  for (let i = 0; i < homes.length; i++) {
    const place = starts[i];
    homes[i] = curved(axis, place);
    for (let length = down / 2, octave = firstOctave; length > LEAST_WANDER_WIDTHS; length /= 2.3, octave += 2) {
      homes[i] +=
        Math.min(WANDER * length, between(valley.floorsM, place) / Math.max(valley.widthM, 1) / 2) *
        smoothstep((Math.min(place, last - place) * down) / length) *
        wave(mix(valley.key, octave), (place * down) / length);
    }
  }
  return homes;
}

/** How far a channel reaches from each node of the axis, up to `mostM`. */
function beltsOf(
  [xs, ys, places]: Line,
  [axisXs, axisYs]: Float64Array[],
  down: number,
  widthM: number,
  mostM: number,
) {
  const beltsM = new Float64Array(axisXs.length);
  for (let i = 0; i < places.length; i++) {
    const out = Math.sqrt((xs[i] - between(axisXs, places[i])) ** 2 + (ys[i] - between(axisYs, places[i])) ** 2);
    const outM = Math.min(widthM * (out + 0.5), mostM);
    const end = Math.min(beltsM.length - 1, Math.round(places[i] + 3 / down));
    for (let node = Math.max(0, Math.round(places[i] - 3 / down)); node <= end; node++)
      if (outM > beltsM[node]) beltsM[node] = outM;
  }
  return beltsM;
}

/** Some rounds of erosion, in place. Each node has its own rate, place on the axis, and room about that. */
function migrate([xs, ys]: Line, nodeRates: Float64Array, [homeXs, homeYs, nodeRooms]: Float64Array[]): void {
  const scratch = threadScratch();
  const { top } = scratch;
  const [x, y, rates, homeX, homeY, rooms] = [xs, ys, nodeRates, homeXs, homeYs, nodeRooms].map((values) => {
    const narrow = scratch.array(Float32Array, values.length);
    narrow.set(values);
    return narrow;
  });
  const [count, kept] = [xs.length, Math.exp(-STEP_WIDTHS / MEMORY_WIDTHS)];
  const work = scratch.array(Float32Array, 4 * (count + 4));
  scratch.kernels.migrateBends({ x, y, rates, homeX, homeY, rooms, count, rounds: ROUNDS_A_RESAMPLING, kept, work });
  xs.set(x.subarray(1, -1), 1);
  ys.set(y.subarray(1, -1), 1);
  scratch.top = top;
}

/** Bends one end of a line, over about so many nodes, so that it runs along a heading there. */
function steer(axes: Float64Array[], isLast: boolean, heading: number[], nodeCount: number): void {
  const last = axes[0].length - 1;
  const nodeAt = (steps: number) => (isLast ? last - steps : steps);
  const step = axes.map((values) => values[nodeAt(1)] - values[nodeAt(0)]);
  const scale = ((isLast ? -1 : 1) * Math.hypot(...step)) / (Math.hypot(...heading) || 1);
  const count = Math.min(last, 4 * nodeCount);
  for (const [axis, values] of axes.entries()) {
    for (let steps = 1; steps < count; steps++)
      values[nodeAt(steps)] += (scale * heading[axis] - step[axis]) * steps * power(1 - steps / count, 3);
  }
}

/** Both ends of a channel, and as many nodes between as lie at least so many cells apart. */
export function nodesApart({ columns, rows }: Channel, cells: number): number[] {
  const kept = [0];
  for (let i = 1, last = 0; i < rows.length; i++) {
    if ((columns[i] - columns[last]) ** 2 + (rows[i] - rows[last]) ** 2 < cells * cells && i < rows.length - 1)
      continue;
    kept.push(i);
    last = i;
  }
  return kept;
}
