/** A site on an irregular body: its tangent plane, with the figure's own relief as the ground that layers start from. */

import type { Grid } from '../../core/geometry/grid.ts';
import { type Crs, siteCrs } from '../../formats/geotiff/crs.ts';
import { projectionOf } from '../../formats/geotiff/projection.ts';
import type { Pair, Projection } from '../../formats/projection.ts';
import type { Base } from '../base.ts';
import type { Body } from '../bodies/body.ts';
import type { Figure } from '../bodies/figures.ts';
import { Plane } from '../bodies/plane.ts';
import { TangentPlane } from '../bodies/tangent-plane.ts';
import { CachedField } from '../cached-field.ts';
import type { Samples } from '../samples.ts';

/** A body, and the coordinate system that its outputs carry. */
export interface Place {
  readonly body: Body;
  readonly crs: Crs | undefined;
  /** Where the body's own shape is relief: from the config's base to what the layers lie on. */
  over?(base: Base | undefined): Base;
}

/** What outputs cover when nothing gives them a grid: this many cells, over about this share of the radius. */
const [GRID_CELLS, GRID_SHARE] = [512, 0.5];
/** In radii. */
const COARSEST_PITCH = 0.004;

function tangentProjection(plane: TangentPlane, { name, radiiM }: Projection): Projection {
  const place = new Float64Array(2);
  return {
    name,
    radiiM,
    method: 'topocentric',
    toLonLat(x, y) {
      plane.place(x, y, plane.reliefM(x, y), place);
      return [place[0], place[1]];
    },
    fromLonLat(longitude, latitude) {
      const [eastM, northM, upM] = plane.offsetsOf(longitude, latitude);
      return plane.shows(eastM, northM, upM) ? [eastM, northM] : [Number.NaN, Number.NaN];
    },
  };
}

function withRelief(plane: TangentPlane, { meanRadiusM, grain, cellM: facetM }: Figure, base: Base | undefined): Base {
  const cellM = Number(((GRID_SHARE * meanRadiusM) / GRID_CELLS).toPrecision(2));
  const halfM = (cellM * GRID_CELLS) / 2;
  const grid: Grid = { width: GRID_CELLS, height: GRID_CELLS, transform: [-halfM, cellM, 0, halfM, 0, -cellM] };
  const solved = ({ coordinates: { x, y } }: Samples) => x.map((eastM, i) => plane.reliefM(eastM, y[i]));
  // Each point takes a search, so samples closer than the figure's own nodes share a lattice of them.
  const pitchM = Math.min(grain, COARSEST_PITCH) * meanRadiusM;
  const cached = new CachedField(new Plane(), pitchM, solved, 'cubic');
  return {
    grid: base?.grid ?? grid,
    cellM: base ? base.cellM : (facetM ?? 2 * grain * meanRadiusM),
    sample(samples, heights) {
      if (samples.spacingM < pitchM) cached.read(samples, heights);
      else heights.set(solved(samples));
      if (!base) return;
      const added = samples.scratch.array(Float64Array, samples.count);
      base.sample(samples, added);
      for (let i = 0; i < heights.length; i++) heights[i] += added[i];
    },
  };
}

export class FigureSite extends Plane {
  constructor(
    projection: Projection,
    readonly tangent: TangentPlane,
  ) {
    super(projection);
  }
}

/** No CRS can follow such a figure, so outputs carry that of the sphere through the site. */
export async function siteOnFigure(figure: Figure, place: Pair, ofBase: Projection | undefined): Promise<Place> {
  const plane = new TangentPlane(figure, ...place);
  const radiusM = Math.hypot(...plane.origin);
  const crs = siteCrs([radiusM, radiusM], place);
  const projection = tangentProjection(plane, (await projectionOf(crs)) as Projection);
  // A heightmap of this very site has the relief in it already.
  const holdsRelief = ofBase?.name === projection.name;
  return {
    body: new FigureSite(projection, plane),
    crs,
    over: holdsRelief ? undefined : (base) => withRelief(plane, figure, base),
  };
}
