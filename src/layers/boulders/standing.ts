import { Cache } from '../../core/cache.ts';
import type { TriangleMesh } from '../../core/geometry/triangle-mesh.ts';
import { clamp } from '../../core/math/curves.ts';
import type { Points } from '../../core/math/points.ts';
import { baked } from '../../formats/mesh/model.ts';
import { DIAMETER, type FeatureTable, ID, X, Y } from '../../terrain/features/table.ts';
import type { Ground } from '../../terrain/ground.ts';
import { gradientsAcross, LEVEL } from './gradient.ts';
import type { Rocks } from './rocks.ts';

const SIDES = 16;
const DIRECTIONS = Array.from({ length: SIDES }, (_, side) =>
  [Math.cos, Math.sin].map((f) => f((2 * Math.PI * side) / SIDES)),
);

/** A boulder as it stands on the ground at one spacing. */
export class Standing {
  private outline: Float64Array | undefined;

  constructor(
    /** In metres east, north and up from the ground at its centre. */
    readonly mesh: TriangleMesh,
    readonly groundM: number,
    /** What it was made for: its place, its diameter and the spacing. */
    readonly key: readonly number[],
  ) {}

  /** How far a point is outside the rock, seen from above; 0 within it. */
  distanceM(eastM: number, northM: number): number {
    this.outline ??= outlineOf(this.mesh);
    const { outline } = this;
    let squared = Infinity;
    for (let at = 2; at < outline.length; at += 2) {
      const alongX = outline[at] - outline[at - 2];
      const alongY = outline[at + 1] - outline[at - 1];
      const x = eastM - outline[at - 2];
      const y = northM - outline[at - 1];
      if (alongX * y >= alongY * x) continue;
      const share = clamp((x * alongX + y * alongY) / (alongX * alongX + alongY * alongY), 0, 1);
      squared = Math.min(squared, (x - share * alongX) ** 2 + (y - share * alongY) ** 2);
    }
    return squared < Infinity ? Math.sqrt(squared) : 0;
  }
}

/** The x and y of the farthest vertex in each direction, counter-clockwise and back to the first. */
function outlineOf({ positions }: TriangleMesh): Float64Array {
  const outline = new Float64Array(2 * SIDES + 2);
  for (let side = 0; side <= SIDES; side++) {
    const [east, north] = DIRECTIONS[side % SIDES];
    for (let at = 0, farthest = -Infinity; at < positions.length; at += 3) {
      if (positions[at] * east + positions[at + 1] * north <= farthest) continue;
      farthest = positions[at] * east + positions[at + 1] * north;
      outline[2 * side] = positions[at];
      outline[2 * side + 1] = positions[at + 1];
    }
  }
  return outline;
}

/** Stands boulders on the ground, and remembers the latest, since neighbouring tiles and points share them. */
export class Stands {
  private readonly recent = new Cache<number, Standing>(({ mesh }) => 500 + mesh.positions.byteLength);

  constructor(
    private readonly rocks: Rocks,
    private readonly beneath: Ground,
    private readonly followsSlope: boolean,
  ) {}

  /** One for each row. */
  of(boulders: FeatureTable, spacingM: number): Standing[] {
    const { values, stride } = boulders;
    const keyOf = (at: number) => [values[at + X], values[at + Y], values[at + DIAMETER], spacingM];
    const all = new Array<Standing>(boulders.count);
    const rows: number[] = [];
    const missing = boulders.filtered((at) => {
      // Placed boulders may share an id.
      const known = this.recent.get(values[at + ID]);
      if (!known || !keyOf(at).every((part, index) => part === known.key[index])) return rows.push(at) > 0;
      all[at / stride] = known;
      return false;
    });
    if (rows.length === 0) return all;
    const heightsAt = (points: Points) => this.beneath.heightsAt(points, spacingM);
    const [centres, diametersM] = [{ x: missing.column(X), y: missing.column(Y) }, missing.column(DIAMETER)];
    const grounds = heightsAt(centres);
    const gradients = this.followsSlope ? gradientsAcross(this.beneath.body, centres, diametersM, heightsAt) : [];
    for (const [index, at] of rows.entries()) {
      const rock = this.rocks.solidOf(values, at, gradients[index] ?? LEVEL, diametersM[index] / spacingM);
      all[at / stride] = this.recent.set(values[at + ID], new Standing(baked(rock), grounds[index], keyOf(at)));
    }
    return all;
  }
}
