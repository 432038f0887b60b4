import { type Body, type Disc, FRAME, Frame } from '../../terrain/bodies/body.ts';
import { MAP, X, Y } from '../../terrain/features/table.ts';

const [x, y] = [new Float64Array(1), new Float64Array(1)];
const position = { x: new Float64Array(1), y: new Float64Array(1), z: new Float64Array(1) };

/** The direction from a frame's origin to a place, in radians counter-clockwise from east. */
export function azimuthFrom(body: Body, { values }: Frame, placeX: number, placeY: number): number {
  x[0] = placeX;
  y[0] = placeY;
  body.positionsAt(x, y, position);
  const along = (axis: number) =>
    (position.x[0] - values[0]) * values[axis] +
    (position.y[0] - values[1]) * values[axis + 1] +
    (position.z[0] - values[2]) * values[axis + 2];
  return Math.atan2(along(FRAME.north), along(FRAME.east));
}

/**
 * Ranges and azimuths from one place, to others as `Body.place` writes them. A range goes over the surface and not
 * through the body: it is an arc of the sphere that passes through the place.
 */
export class Bearings {
  readonly frame = new Frame();
  /** The distance to the far side of the body. */
  readonly farthestM: number;
  private readonly centre: Disc;
  /** Metres on the ground for each map metre, at the place. */
  private readonly scale: number;
  private readonly bodyDiameterM: number;

  constructor(
    private readonly body: Body,
    placed: Float64Array,
    at: number,
  ) {
    body.setFrame(placed[at + X], placed[at + Y], this.frame);
    const { values } = this.frame;
    this.centre = { x: placed[at + MAP], y: placed[at + MAP + 1], z: placed[at + MAP + 2], radius: 0 };
    this.scale = 1 / body.mapScale(values[0], values[1], values[2]);
    this.bodyDiameterM = 2 * body.meanRadiusM;
    this.farthestM = Math.PI * body.meanRadiusM * this.scale;
  }

  /** The straight line to a map position, in map metres. */
  chordTo(mapX: number, mapY: number, mapZ: number): number {
    const { centre } = this;
    return Math.sqrt((mapX - centre.x) ** 2 + (mapY - centre.y) ** 2 + (mapZ - centre.z) ** 2);
  }

  rangeOf(chord: number): number {
    const sine = Math.min(1, chord / this.bodyDiameterM);
    return this.scale * (sine > 0 ? this.bodyDiameterM * Math.asin(sine) : chord);
  }

  rangeM(placed: Float64Array, at: number): number {
    return this.rangeOf(this.chordTo(placed[at + MAP], placed[at + MAP + 1], placed[at + MAP + 2]));
  }

  azimuth(placed: Float64Array, at: number): number {
    return azimuthFrom(this.body, this.frame, placed[at + X], placed[at + Y]);
  }

  /** Holds all ground within a range. */
  discTo(rangeM: number): Disc {
    return { ...this.centre, radius: Math.min(rangeM / this.scale, this.bodyDiameterM) };
  }

  /** The length of the circle at a range. */
  circumferenceM(rangeM: number): number {
    const angle = (Math.PI * rangeM) / this.farthestM;
    return 2 * Math.PI * rangeM * (angle > 0 ? Math.max(0, Math.sin(angle) / angle) : 1);
  }
}
