import type { TriangleMesh } from '../../core/geometry/triangle-mesh.ts';
import type { Footprint } from '../../terrain/features/footprint.ts';

/** Writes a mesh's highest z over each gathered sample to the footprint's values; −∞ where it has none. */
export function topSurface({ positions, triangles }: TriangleMesh, footprint: Footprint, count: number): void {
  const { scratch } = footprint;
  const { top } = scratch;
  const vertices = scratch.addressOf(positions);
  const corners = scratch.reserve(triangles.byteLength);
  scratch.int32.set(triangles, corners >> 2);
  const work = scratch.reserve(scratch.kernels.topSurfaceBytes(count));
  const { easts, norths, values } = footprint;
  scratch.kernels.topSurface({
    vertices,
    triangles: corners,
    triangleCount: triangles.length / 3,
    xs: easts * 8,
    ys: norths * 8,
    count,
    work,
    out: values * 8,
  });
  scratch.top = top;
}
