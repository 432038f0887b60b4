/** What slope is measured against: the datum on a planet, and gravity with spin on a small body. */
import type { Tile } from '../../core/geometry/grid.ts';
import { refuse } from '../../core/input/errors.ts';
import { applied, cross, dot, plus, type Triple, times, unit } from '../../core/math/rotation.ts';
import { writeLongitudeLatitude } from '../../terrain/bodies/cube-lattice.ts';
import type { Figure } from '../../terrain/bodies/figures.ts';
import { SurfaceGravity } from '../../terrain/bodies/gravity.ts';
import type { TangentPlane } from '../../terrain/bodies/tangent-plane.ts';
import type { Ground } from '../../terrain/ground.ts';
import { FigureSite } from '../../terrain/place/on-figure.ts';
import type { Chart } from '../chart.ts';
import type { HazardConfig } from './schema.ts';

interface Levelled {
  /** What planes are fitted to. */
  readonly heightsM: Float64Array;
  /**
   * For the plane at one of the tile's cells, with these rises for a column and a row, writes its slope in radians, and
   * the metres along its normal for each metre of height.
   */
  tiltAt(cell: number, perColumn: number, perRow: number, out: Float64Array): void;
}

export type Levelling = (chart: Chart, tile: Tile, heightsM: Float64Array) => Levelled;

const angleBetween = (one: Triple, other: Triple): number =>
  Math.atan2(Math.hypot(...cross(one, other)), dot(one, other));

/** The upward normal of the plane that holds two steps. */
function normalOf(alongRow: Triple, alongColumn: Triple, up: Triple): Triple {
  const normal = unit(cross(alongRow, alongColumn));
  return dot(normal, up) < 0 ? times(normal, -1) : normal;
}

const againstDatum: Levelling = ({ perColumnM, perRowM }, _, heightsM) => {
  const [columnM, rowM] = [Math.hypot(...perColumnM), Math.hypot(...perRowM)];
  return {
    heightsM,
    tiltAt(_cell, perColumn, perRow, out) {
      const squared = (perColumn / columnM) ** 2 + (perRow / rowM) ** 2;
      out[0] = Math.atan(Math.sqrt(squared));
      out[1] = 1 / Math.sqrt(1 + squared);
    },
  };
};

/** Heights there are above a plane that is fixed in space. */
const overTangentPlane =
  ({ origin, axes }: TangentPlane, gravity: SurfaceGravity): Levelling =>
  (chart, tile, heightsM) => {
    const [x, y] = (['x', 'y'] as const).map((axis) => chart.read(tile, 1, 1, ({ coordinates }) => coordinates[axis]));
    return {
      heightsM,
      tiltAt(cell, perColumn, perRow, out) {
        const normal = normalOf([...chart.perColumnM, perColumn], [...chart.perRowM, perRow], [0, 0, 1]);
        const point = plus(plus(plus(origin, axes[0], x[cell]), axes[1], y[cell]), axes[2], heightsM[cell] || 0);
        out[0] = angleBetween(normal, applied(axes, gravity.upAt(point)));
        out[1] = normal[2];
      },
    };
  };

/** Planes are fitted to the radius r. With d the unit ray, a step along the ground is then Δr d + r Δd. */
const overWholeBody =
  (gravity: SurfaceGravity): Levelling =>
  (chart, tile, heightsM) => {
    const [x, y, z] = (['x', 'y', 'z'] as const).map((axis) =>
      chart.read(tile, 1, 1, ({ positions }) => positions[axis] as Float64Array),
    );
    const rayAt = (cell: number) => unit([x[cell], y[cell], z[cell]]);
    const radiiM = heightsM.map((heightM, cell) => heightM + Math.hypot(x[cell], y[cell], z[cell]));
    return {
      heightsM: radiiM,
      tiltAt(cell, perColumn, perRow, out) {
        const ray = rayAt(cell);
        const step = (cells: number, riseM: number) =>
          plus(times(ray, riseM), plus(rayAt(cell + cells), rayAt(cell - cells), -1), radiiM[cell] / 2);
        const normal = normalOf(step(1, perColumn), step(tile.width, perRow), ray);
        out[0] = angleBetween(normal, gravity.upAt(times(ray, radiiM[cell] || 1)));
        out[1] = dot(normal, ray);
      },
    };
  };

/** The figure with the broad relief of its base and layers, where the ground knows all of that. */
function radiiOf(figure: Figure, ground: Ground) {
  return (rays: Triple[], spacingM: number): number[] => {
    const radiiM = rays.map((ray) => figure.radiusM(...ray));
    if (!ground.body.whole) return radiiM;
    const places = new Float64Array(2 * rays.length);
    for (const [index, ray] of rays.entries()) writeLongitudeLatitude(...ray, places, 2 * index);
    const [x, y] = [0, 1].map((axis) => places.filter((_, at) => at % 2 === axis));
    return Array.from(ground.heightsAt({ x, y }, spacingM), (heightM, index) => radiiM[index] + (heightM || 0));
  };
}

export function levellingOf({ rotation_hours: hours, density }: HazardConfig, ground: Ground): Levelling {
  const { body } = ground;
  const tangent = body instanceof FigureSite ? body.tangent : undefined;
  const figure = tangent?.figure ?? body.figure;
  if (hours === null) {
    if (!figure?.slant) return againstDatum;
    refuse(
      'rotation_hours',
      'missing; on a small body slope is against gravity and spin, so give its period, or 0 for none, and its density',
    );
  }
  if (!figure) refuse('rotation_hours', 'is for a whole body, or a site on an irregular one; remove it');
  if (hours > 0 && density === null) refuse('density', 'missing; give it in kg/m³, such as 1200 for a rubble pile');
  if (hours === 0 && density !== null)
    refuse('density', 'does not change the slopes of a body with no spin; remove it');
  const gravity = new SurfaceGravity(figure.meanRadiusM, radiiOf(figure, ground), density ?? 1, hours);
  return tangent ? overTangentPlane(tangent, gravity) : overWholeBody(gravity);
}
