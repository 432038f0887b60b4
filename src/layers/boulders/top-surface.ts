import type { Placed } from '../../formats/mesh/model.ts';
import type { Footprint } from '../../terrain/features/footprint.ts';

/** Writes a rock's highest z over each gathered sample to the footprint's values; −∞ where it has none. */
export function topSurface({ model, scale, rotation, offset }: Placed, footprint: Footprint, count: number): void {
  const { scratch, easts, norths, values } = footprint;
  const { top, float64, kernels } = scratch;
  const matrix = scratch.reserve(12 * 8);
  for (let row = 0, at = matrix >> 3; row < 3; row++) {
    for (let axis = 0; axis < 3; axis++) float64[at++] = rotation[row][axis] * scale[axis];
    float64[at++] = offset[row];
  }
  const vertexCount = model.positions.length / 3;
  kernels.topSurface({
    vertices: scratch.resident(model.positions),
    vertexCount,
    matrix,
    triangles: scratch.resident(model.triangles),
    triangleCount: model.triangles.length / 3,
    xs: easts * 8,
    ys: norths * 8,
    count,
    work: scratch.reserve(kernels.topSurfaceBytes(vertexCount, count)),
    out: values * 8,
  });
  scratch.top = top;
}
