/** Tips a rock over until it is stable. */
import type { TriangleMesh } from '../../../core/geometry/triangle-mesh.ts';
import {
  applied,
  composed,
  cross,
  dot,
  type Matrix,
  plus,
  stretched,
  type Triple,
  times,
  tripleAt,
  turnBetween,
  UP,
  unit,
} from '../../../core/math/rotation.ts';
import type { Placed } from '../../../formats/mesh/model.ts';
import { tripleProduct } from './creases.ts';

/** A rock that a tilt of less than this would topple onto a lower face does not stay. The sine of about 6°. */
const LEAST_STABILITY = 0.1;
const MAX_STEPS = 300;

const centres = new WeakMap<TriangleMesh, Triple>();

/** The centre of mass of the solid within a mesh. A mesh that is too open to hold one gets the mean of its vertices. */
export function centreOfMass(mesh: TriangleMesh): Triple {
  const known = centres.get(mesh);
  if (known) return known;
  const { positions, triangles } = mesh;
  const [moment, sum] = [new Float64Array(3), new Float64Array(3)];
  let [volume, unsigned] = [0, 0];
  for (let at = 0; at < triangles.length; at += 3) {
    const own = tripleProduct(positions, triangles[at], triangles[at + 1], triangles[at + 2]);
    volume += own;
    unsigned += Math.abs(own);
    for (let part = 0; part < 9; part++) {
      const value = positions[3 * triangles[at + ((part / 3) | 0)] + (part % 3)];
      moment[part % 3] += own * value;
      sum[part % 3] += value;
    }
  }
  const isSolid = Math.abs(volume) > 0.1 * unsigned;
  const centre = isSolid ? times(tripleAt(moment, 0), 0.25 / volume) : times(tripleAt(sum, 0), 1 / triangles.length);
  centres.set(mesh, centre);
  return centre;
}

/**
 * With vertices v taken from the centre of mass, the floors that the rock can stand on are the planes v · y = 1 with no
 * vertex beyond them, and the centre is 1 / |y| above each. Rolling is then a walk over those y that lengthens y.
 */
class Rolling {
  private readonly centre: Triple;

  constructor(
    private readonly mesh: TriangleMesh,
    private readonly scale: Triple,
  ) {
    this.centre = centreOfMass(mesh);
  }

  /** Moves a floor along a direction until it meets a vertex. Returns the floor and that vertex. */
  advance(floor: Triple, direction: Triple): [Triple, Triple] {
    const { centre, scale } = this;
    const { positions } = this.mesh;
    const y = stretched(floor, scale);
    const g = stretched(direction, scale);
    const { 0: yx, 1: yy, 2: yz } = y;
    const { 0: gx, 1: gy, 2: gz } = g;
    // The slack makes the farthest of several vertices in one plane win.
    const room = 1 + 1e-9 + dot(centre, y);
    const still = dot(centre, g) + 1e-7 * Math.sqrt(dot(g, g));
    let step = 1e30;
    let met = 0;
    for (let at = 0; at < positions.length; at += 3) {
      const speed = positions[at] * gx + positions[at + 1] * gy + positions[at + 2] * gz - still;
      const gap = room - positions[at] * yx - positions[at + 1] * yy - positions[at + 2] * yz;
      if (gap < step * speed && speed > 0) {
        step = gap / speed;
        met = at / 3;
      }
    }
    const vertex = stretched(plus(tripleAt(positions, met), centre, -1), scale);
    const exact = step < 1e30 ? (1 - dot(vertex, floor)) / dot(vertex, direction) : 0;
    return [plus(floor, direction, exact), vertex];
  }

  /** Lands on the lowest corner, falls onto an edge, and then onto a face. */
  land(down: Triple): [Triple, Triple[]] {
    const [first, a] = this.advance([0, 0, 0], down);
    // The nudge topples a rock that is exactly balanced.
    const [second, b] = this.advance(first, unit(cross(a, cross(plus(down, [1e-6, 2e-6, 3e-6]), a))));
    const sideways = unit(cross(a, b));
    const [third, c] = this.advance(second, times(sideways, dot(sideways, second) < 0 ? -1 : 1));
    return [third, [a, b, c]];
  }

  /** Tips over the edge that gives way most easily, if any does. */
  tip(floor: Triple, feet: Triple[]): [Triple, Triple[]] | undefined {
    const heightRatio = Math.sqrt(dot(floor, floor));
    const edges = feet.map((lifted, index) => {
      const [a, b] = [feet[(index + 1) % 3], feet[(index + 2) % 3]];
      const normal = unit(cross(a, b));
      const away = times(normal, dot(normal, lifted) > 0 ? -1 : 1);
      return { a, b, away, urge: dot(away, floor) / heightRatio };
    });
    for (const { a, b, away, urge } of edges.sort((one, other) => other.urge - one.urge)) {
      if (!(urge > -LEAST_STABILITY)) break;
      const [next, c] = this.advance(floor, away);
      if (urge > 1e-9 || Math.sqrt(dot(next, next)) > heightRatio * (1 + 1e-7)) return [next, [a, b, c]];
    }
    return undefined;
  }
}

/** The rotation that a rock ends in when it is let go on level ground. */
export function settled({ model, scale, rotation }: Omit<Placed, 'offset'>): Matrix {
  const rolling = new Rolling(model, scale);
  let stance = rolling.land(times(rotation[2], -1));
  for (let step = 0; step < MAX_STEPS; step++) {
    const next = rolling.tip(...stance);
    if (!next) break;
    stance = next;
  }
  const up = applied(rotation, times(unit(stance[0]), -1));
  return Number.isFinite(up[2]) ? composed(rotation, turnBetween(up, UP)) : rotation;
}
