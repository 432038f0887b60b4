/**
 * Cast shadows on a map, in one sweep away from the sun. The ridge whose shadow stands highest at a pixel is either the
 * next pixel toward the sun or, nearly, the ridge of one of the two pixels that its ray passes between. So each pixel
 * tries a few distances along its own ray. Carrying distances, and not heights, keeps long shadows sharp.
 */

import { clamp, lerp } from '../../core/math/curves.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import { type Horizon, SunRay } from './horizon.ts';
import { eastStepsOf, type MapScene, northStepsOf } from './map.ts';

/** The ridge whose shadow stands highest at one pixel, of those tried so far. */
class Ridge {
  distanceM = 0.5;
  /** The height of the top of its penumbra at that pixel. */
  shadowM = 0.5;

  constructor(private readonly ray: SunRay) {}

  /** Returns whether this one is now the best. */
  consider(heightM: number, distanceM: number): boolean {
    const shadowM = heightM - this.ray.riseM(distanceM);
    if (!(shadowM > this.shadowM)) return false;
    this.shadowM = shadowM;
    this.distanceM = distanceM;
    return true;
  }

  /** The one beyond the frame, for a ray that leaves it `insideM` away, at a fractional pixel of an edge. */
  considerBeyond(edge: Float32Array, place: number, insideM: number): void {
    const pixel = clamp(Math.floor(place), 0, edge.length / 2 - 1);
    const [at, next] = [2 * pixel, Math.min(2 * pixel + 2, edge.length - 2)];
    const share = place - pixel;
    this.consider(lerp(edge[at], edge[next], share), insideM + lerp(edge[at + 1], edge[next + 1], share));
  }
}

/** Dims the direct light by how much of the sun is hidden. The sun stands at the same place in every pixel's own sky. */
export function castShadows({ grid, light, canvas, heightsM }: MapScene, body: Body, horizon: Horizon): void {
  const { width, height } = grid;
  const ray = new SunRay(light.sun, body, grid);
  const ridge = new Ridge(ray);
  const [eastSteps, northSteps] = [eastStepsOf(body, grid), northStepsOf(body, grid)];
  // Columns (i) and rows (j) are counted from the sun's corner.
  const [columnSign, rowSign] = [ray.east > 0 ? -1 : 1, ray.north > 0 ? 1 : -1];
  // Steps to the ridge of each pixel in the last row and this one, from index 1, and the steps that a pixel tries.
  const trials = new Int32Array(4);
  let [before, current] = [new Int32Array(width + 1), new Int32Array(width + 1)];
  for (let j = 0; j < height; j++) {
    const row = rowSign > 0 ? j : height - 1 - j;
    for (let i = 0; i < width; i++) {
      const column = columnSign > 0 ? i : width - 1 - i;
      const pixel = row * width + column;
      const columnsPerM = Math.abs(ray.east) / eastSteps(column, row);
      const rowsPerM = Math.abs(ray.north) / northSteps(column, row);
      // A step is one whole row or column, with a drift along the other.
      const byRows = rowsPerM >= columnsPerM;
      const stepM = 1 / (byRows ? rowsPerM : columnsPerM);
      const drift = stepM * (byRows ? columnsPerM : rowsPerM);
      const ahead = byRows ? -rowSign * width : -columnSign;
      const aside = byRows ? -columnSign : -rowSign * width;
      const toRowEdgeM = j / rowsPerM;
      const toColumnEdgeM = i / columnsPerM;
      const leavesByRow = columnsPerM === 0 || toRowEdgeM <= toColumnEdgeM;
      const insideM = leavesByRow ? toRowEdgeM : toColumnEdgeM;

      const straight = byRows ? before[i + 1] : current[i];
      const diagonal = before[i];
      trials[1] = straight;
      trials[2] = diagonal;
      trials[3] = lerp(straight, diagonal, drift);
      let best = 0;
      ridge.shadowM = -Infinity;
      for (let trial = 0; trial < trials.length; trial++) {
        if (trial > 0 && trials[trial] === trials[trial - 1]) continue;
        const steps = trials[trial] + 1;
        if (steps * stepM > insideM * (1 + 1e-9)) continue;
        const whole = (steps * drift) | 0;
        const share = steps * drift - whole;
        const at = pixel + steps * ahead + whole * aside;
        const heightM = share > 1e-6 ? lerp(heightsM[at], heightsM[at + aside], share) : heightsM[at];
        if (ridge.consider(heightM, steps * stepM)) best = steps;
      }
      current[i + 1] = best;
      if (leavesByRow) ridge.considerBeyond(horizon.row, column - columnSign * insideM * columnsPerM, insideM);
      else ridge.considerBeyond(horizon.column, row - rowSign * insideM * rowsPerM, insideM);

      // An edge is blurred over about a pixel too. That lies within the shadow, or level ground would dim itself.
      const depthM = ridge.shadowM - heightsM[pixel];
      const blurM = Math.max(ray.sunHeightM(ridge.distanceM), 0.7 * stepM * ray.slope);
      if (depthM > 0) canvas.direct[pixel] *= Math.max(0, 1 - depthM / blurM);
    }
    [before, current] = [current, before];
  }
}
