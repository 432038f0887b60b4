import type { Points } from '../../core/math/points.ts';
import { type Body, Frame } from '../../terrain/bodies/body.ts';

/** The ground's rise for each metre east and north. */
export type Gradient = readonly [number, number];

export const LEVEL: Gradient = [0, 0];

/** The gradient across each boulder, from the heights at half a diameter each way. Beside no-data it is level. */
export function gradientsAcross(
  body: Body,
  centres: Points,
  diametersM: Float64Array,
  heightsAt: (points: Points) => Float64Array,
): Gradient[] {
  const [x, y] = [new Float64Array(4 * diametersM.length), new Float64Array(4 * diametersM.length)];
  const [frame, moved] = [new Frame(), new Float64Array(2)];
  for (let i = 0; i < x.length; i++) {
    const offsetM = diametersM[i >> 2] * (i & 1 ? -0.5 : 0.5);
    if (i % 4 === 0) body.setFrame(centres.x[i >> 2], centres.y[i >> 2], frame);
    body.move(frame, i & 2 ? 0 : offsetM, i & 2 ? offsetM : 0, moved);
    x[i] = moved[0];
    y[i] = moved[1];
  }
  const heights = heightsAt({ x, y });
  return Array.from(diametersM, (diameterM, i) => [
    (heights[4 * i] - heights[4 * i + 1]) / diameterM || 0,
    (heights[4 * i + 2] - heights[4 * i + 3]) / diameterM || 0,
  ]);
}
