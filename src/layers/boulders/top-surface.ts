import type { Placed } from '../../formats/mesh/model.ts';
import type { Frame } from '../../terrain/bodies/body.ts';
import type { Footprint } from '../../terrain/features/footprint.ts';

/**
 * Gathers the samples around a rock that stands at a frame's origin, out to its farthest corner or `reachM`, and returns
 * how many. The footprint's values are then its highest z over each; −∞ where it has none.
 */
export function topSurface(
  { model, scale, rotation, offset }: Placed,
  footprint: Footprint,
  frame: Frame,
  reachM: number,
): number {
  const { scratch, easts, norths, values } = footprint;
  const { top, float64, kernels } = scratch;
  const matrix = scratch.reserve(12 * 8);
  for (let row = 0, at = matrix >> 3; row < 3; row++) {
    for (let axis = 0; axis < 3; axis++) float64[at++] = rotation[row][axis] * scale[axis];
    float64[at++] = offset[row];
  }
  const vertexCount = model.positions.length / 3;
  const triangleCount = model.triangles.length / 3;
  const out = scratch.reserve(24 * vertexCount);
  const radiusM = kernels.placeVertices({ vertices: scratch.resident(model.positions), vertexCount, matrix, out });
  const count = footprint.gather(frame, Math.min(radiusM, reachM));
  if (count > 0)
    kernels.topSurface({
      vertices: out,
      triangles: scratch.resident(model.triangles),
      triangleCount,
      xs: easts * 8,
      ys: norths * 8,
      count,
      work: scratch.reserve(kernels.topSurfaceBytes(triangleCount, count)),
      out: values * 8,
    });
  scratch.top = top;
  return count;
}
