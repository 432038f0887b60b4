import { Cache } from '../../core/cache.ts';
import type { TriangleMesh } from '../../core/geometry/triangle-mesh.ts';
import { clamp } from '../../core/math/curves.ts';
import type { Points } from '../../core/math/points.ts';
import { baked, type Placed } from '../../formats/mesh/model.ts';
import { DIAMETER, type FeatureTable, ID, X, Y } from '../../terrain/features/table.ts';
import type { Ground } from '../../terrain/ground.ts';
import { gradientsAcross, LEVEL } from './gradient.ts';
import type { Rocks } from './rocks.ts';

const STANDING_BYTES = 2000;
/** In a batch of more boulders than this, only those wider than so many samples are likely to be asked for again. */
const FEW = 64;
const SHARED_FROM_SAMPLES = 32;
const SIDES = 16;
const DIRECTIONS = Array.from({ length: SIDES }, (_, side) =>
  [Math.cos, Math.sin].map((f) => f((2 * Math.PI * side) / SIDES)),
);

/** A boulder as it stands on the ground at one spacing. */
export class Standing {
  private outline: Float64Array | undefined;

  constructor(
    /** In metres east, north and up from the ground at its centre. */
    readonly solid: Placed,
    readonly groundM: number,
    /** The boulder and the spacing that it was stood for. */
    readonly x: number,
    readonly y: number,
    readonly diameterM: number,
    readonly spacingM: number,
  ) {}

  /** How far a point is outside the rock, seen from above; 0 within it. */
  distanceM(eastM: number, northM: number): number {
    this.outline ??= outlineOf(baked(this.solid));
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
  private readonly recent = new Cache<number, Standing>(() => STANDING_BYTES);

  constructor(
    private readonly rocks: Rocks,
    private readonly beneath: Ground,
    private readonly followsSlope: boolean,
  ) {}

  /** One for each row. */
  of(boulders: FeatureTable, spacingM: number): Standing[] {
    const { values, stride } = boulders;
    const all = new Array<Standing>(boulders.count);
    const rows: number[] = [];
    for (let at = 0; at < boulders.end; at += stride) {
      // Placed boulders may share an id.
      const known = this.recent.get(values[at + ID]);
      const isSame =
        known?.x === values[at + X] && known.y === values[at + Y] && known.diameterM === values[at + DIAMETER];
      if (isSame && known.spacingM === spacingM) all[at / stride] = known;
      else rows.push(at);
    }
    if (rows.length === 0) return all;
    const heightsAt = (points: Points) => this.beneath.heightsAt(points, spacingM);
    const [x, y, diametersM] = [X, Y, DIAMETER].map(
      (column) => new Float64Array(rows.map((at) => values[at + column])),
    );
    const grounds = heightsAt({ x, y });
    const gradients = this.followsSlope ? gradientsAcross(this.beneath.body, { x, y }, diametersM, heightsAt) : [];
    for (const [i, at] of rows.entries()) {
      const samples = diametersM[i] / spacingM;
      const solid = this.rocks.solidOf(values, at, gradients[i] ?? LEVEL, samples);
      all[at / stride] = new Standing(solid, grounds[i], x[i], y[i], diametersM[i], spacingM);
      if (rows.length <= FEW || samples > SHARED_FROM_SAMPLES) this.recent.set(values[at + ID], all[at / stride]);
    }
    return all;
  }
}
