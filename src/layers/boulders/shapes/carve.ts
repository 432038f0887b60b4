/** Makes a rock from a style: a solid is stretched, rounded, roughened and broken, and its edges are worn. */

import { boundsOf, type TriangleMesh } from '../../../core/geometry/triangle-mesh.ts';
import { threadScratch } from '../../../core/kernels/memory.ts';
import { Fractal, geometricOctaves } from '../../../core/kernels/noise.ts';
import { lerp } from '../../../core/math/curves.ts';
import { mix, uniform } from '../../../core/math/hash.ts';
import type { Points } from '../../../core/math/points.ts';
import { dot, stretched, type Triple, times } from '../../../core/math/rotation.ts';
import { alignedToCreases } from './creases.ts';
import { type Solid, solidOf } from './solids.ts';
import type { ShapesConfig, Style } from './styles.ts';

/** The size of the hollows in a broken face, in lengths of the rock. */
const FACE_WAVELENGTH = 0.5;

/** The lesser of two radii, worn back by up to k / 4 where they meet. Holding k to the radius keeps it positive. */
function softMinimum(a: number, b: number, softness: number): number {
  const least = Math.min(a, b);
  const k = Math.min(4 * softness, least);
  const nearness = k - Math.abs(a - b);
  return nearness > 0 ? least - (nearness * nearness) / (4 * k) : least;
}

function pickStyle(styles: Style[], share: number): Style {
  const usable = styles.filter(({ weight }) => weight > 0);
  let remaining = share * usable.reduce((sum, { weight }) => sum + weight, 0);
  for (const style of usable) {
    remaining -= style.weight;
    if (remaining < 0) return style;
  }
  return usable[0];
}

const drawIn = ({ min, max }: Style['rounding'], hash: number): number => lerp(min, max, uniform(hash));

/** Each break's plane holds the points p with p · plane = 1. */
function fracturesOf(style: Style, solid: Solid, axes: Triple, hash: number): Triple[] {
  const count = Math.floor(lerp(style.min_fractures, style.max_fractures + 1, uniform(hash)));
  return Array.from({ length: count }, (_, index) => {
    const own = mix(hash, index);
    const rise = style.max_fracture_tilt * (2 * uniform(mix(own, 0)) - 1);
    const [azimuth, level] = [2 * Math.PI * uniform(mix(own, 1)), Math.sqrt(1 - rise * rise)];
    const normal: Triple = [level * Math.cos(azimuth), level * Math.sin(azimuth), rise];
    const extent = Math.max(...solid.corners.map((corner) => dot(stretched(corner, axes), normal)));
    return times(normal, 1 / (extent * drawIn(style.fracture_depth, mix(own, 2))));
  });
}

/** How far each ray goes before it meets the plane of the points p with p · plane = 1; very far if it never does. */
function distancesTo([x, y, z]: Triple, rays: Required<Points>, out: Float64Array): Float64Array {
  for (let i = 0; i < out.length; i++) out[i] = 1 / Math.max(1e-9, rays.x[i] * x + rays.y[i] * y + rays.z[i] * z);
  return out;
}

/** Breaks a rock along planes. Only the two nearest surfaces are blended, so wear does not add up and faces stay flat. */
function fracture(
  radii: Float64Array,
  rays: Required<Points>,
  planes: Triple[],
  hollows: Float64Array,
  softness: number,
) {
  const [distances, second] = [new Float64Array(radii.length), new Float64Array(radii.length).fill(1e9)];
  for (const plane of planes) {
    distancesTo(plane, rays, distances);
    for (let i = 0; i < radii.length; i++) {
      const radius = distances[i] * (1 + hollows[i]);
      if (radius >= second[i]) continue;
      second[i] = Math.max(radius, radii[i]);
      radii[i] = Math.min(radius, radii[i]);
    }
  }
  for (let i = 0; i < radii.length; i++) radii[i] = softMinimum(radii[i], second[i], softness);
}

function raysThrough({ positions }: TriangleMesh, axes: Triple): Required<Points> {
  const [x, y, z] = axes.map(() => new Float64Array(positions.length / 3));
  for (let i = 0; i < x.length; i++) {
    x[i] = positions[3 * i] * axes[0];
    y[i] = positions[3 * i + 1] * axes[1];
    z[i] = positions[3 * i + 2] * axes[2];
    const scale = 1 / Math.sqrt(x[i] * x[i] + y[i] * y[i] + z[i] * z[i]);
    x[i] *= scale;
    y[i] *= scale;
    z[i] *= scale;
  }
  return { x, y, z };
}

/**
 * Noise over the rays, whose largest value is ± `amplitude`. The rock is two units long while it is shaped, and a wave
 * of this noise spans two of its cells, so a wavelength in rock lengths is the size of a cell.
 */
function noiseOn(rays: Points, seed: number, wavelength: number, amplitude: number, count: number): Float64Array {
  const values = new Float64Array(rays.x.length);
  if (amplitude === 0) return values;
  new Fractal({ seed, dimensions: 3, octaves: geometricOctaves(wavelength, 1, count) }).addAtPoints(
    threadScratch(),
    rays,
    values,
  );
  const scale = amplitude / values.reduce((most, value) => Math.max(most, Math.abs(value)), 1e-9);
  return values.map((value) => value * scale);
}

/** A closed mesh that is centred on its box, which is 1 long, b/a wide and c/a high. */
export function carve({ styles, subdivisions, weathering }: ShapesConfig, hash: number): TriangleMesh {
  const style = pickStyle(styles, uniform(mix(hash, 0)));
  const width = drawIn(style.intermediate, mix(hash, 1));
  const axes: Triple = [1, width, Math.min(width, drawIn(style.short_axis, mix(hash, 2)))];
  const perAxis: Triple = [1, 1 / axes[1], 1 / axes[2]];
  const rounding = drawIn(style.rounding, mix(hash, 3));
  const softness = weathering * drawIn(style.edge_softness, mix(hash, 4));
  const solid = solidOf(style.solid, subdivisions);
  const rays = raysThrough(solid.mesh, axes);
  const { x, y, z } = rays;

  const [radii, distances] = [new Float64Array(x.length).fill(1e9), new Float64Array(x.length)];
  for (const face of solid.faces) {
    distancesTo(stretched(face, perAxis), rays, distances);
    for (let i = 0; i < radii.length; i++) radii[i] = softMinimum(radii[i], distances[i], softness);
  }
  const bumps = noiseOn(rays, mix(hash, 5), style.noise_wavelength, style.noise_amplitude, style.noise_octaves);
  for (let i = 0; i < radii.length; i++) {
    const ellipsoid = 1 / Math.sqrt(x[i] ** 2 + (y[i] * perAxis[1]) ** 2 + (z[i] * perAxis[2]) ** 2);
    radii[i] = lerp(radii[i], ellipsoid, rounding) * (1 + bumps[i]);
  }
  const hollows = noiseOn(rays, mix(hash, 6), FACE_WAVELENGTH, style.face_roughness, 3);
  fracture(radii, rays, fracturesOf(style, solid, axes, mix(hash, 7)), hollows, softness);

  const positions = new Float64Array(3 * radii.length);
  for (const [axis, parts] of [x, y, z].entries()) {
    for (let i = 0; i < radii.length; i++) positions[3 * i + axis] = parts[i] * radii[i];
  }
  const triangles = alignedToCreases({ positions, triangles: solid.mesh.triangles });
  const { min, max } = boundsOf(positions);
  for (let axis = 0; axis < 3; axis++) {
    const [middle, scale] = [(min[axis] + max[axis]) / 2, axes[axis] / (max[axis] - min[axis])];
    for (let at = axis; at < positions.length; at += 3) positions[at] = (positions[at] - middle) * scale;
  }
  return { positions, triangles };
}
