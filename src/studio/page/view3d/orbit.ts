/** A camera that circles a point on the ground. It is all in 64 bits, so it is as steady at a pebble as at a planet. */
import type { Window } from '../../../core/geometry/grid.ts';
import { clamp, lerp, smoothstep } from '../../../core/math/curves.ts';
import { applied, cross, dot, plus, type Triple, times, turnAbout, UP, unit } from '../../../core/math/rotation.ts';
import type { Layout } from '../../../outputs/view/layout.ts';
import type { SceneOutline } from '../../../outputs/view/scene.ts';
import { lengthOf, type Quadtree, upAt } from './quadtree.ts';

const NEAREST_M = 0.15;
/** From straight down, in radians. */
const [MAP_TILT, HOME_TILT, MOST_TILT] = [0.75, 0.95, 1.53];
/** The focus may float over the ground by this share of the distance, so that the view does not bob over each bump. */
const SLACK = 0.08;
/** The eye keeps this share of the distance above the ground. */
const CLEARANCE = 0.04;
/** On foot: the eye's height, the scale of steps and of near shadows, and how far up one can look. */
const [EYE_M, WALKING_M, MOST_WALKING_TILT] = [1.7, 12, 2.4];

/** East, north and up. At a pole, any that are square to each other. */
export function axesAt(layout: Layout, point: Triple): [Triple, Triple, Triple] {
  const up = upAt(layout, point);
  const east: Triple = Math.abs(up[2]) < 1 - 1e-12 ? unit(cross(UP, up)) : [1, 0, 0];
  return [east, cross(up, east), up];
}

export class Orbit {
  focus: Triple;
  distanceM: number;
  /** The eye is then over the focus, and turns on the spot. */
  isWalking = false;
  /** Along the ground. It is carried with the focus, so a pole is like anywhere else. */
  private ahead: Triple;
  private tilt = HOME_TILT;
  private readonly layout: Layout;
  private readonly farthestM: number;

  /**
   * Starts with all the ground in view. `halfAngles` are those of the view's width and height, in radians, and `reachM` is how
   * far a whole body's ground reaches from its centre, if that is known.
   */
  constructor({ layout, facing, isInSea, spanM = Infinity }: SceneOutline, halfAngles: number[], reachM = 0) {
    const halfAngle = Math.min(...halfAngles);
    this.layout = layout;
    if (layout.kind === 'globe') {
      this.focus = times(facing, layout.radiusM);
      this.distanceM = Math.max(1.12 * layout.radiusM, reachM) / Math.sin(halfAngle) - layout.radiusM;
    } else {
      const { minX, minY, maxX, maxY } = layout.window;
      this.focus = [(minX + maxX) / 2, lerp(minY, maxY, 0.43), 0];
      this.distanceM = (0.43 * Math.hypot(maxX - minX, maxY - minY)) / Math.sin(halfAngle);
    }
    this.ahead = axesAt(layout, this.focus)[1];
    this.farthestM = 4 * this.distanceM;
    this.distanceM = Math.min(this.distanceM, (0.6 * spanM) / Math.sin(halfAngle));
    if (isInSea && layout.kind === 'plane') this.fillView(layout.window, halfAngles);
  }

  /** A world has no sides to show, and is seen more as its map is. */
  private fillView({ minX, minY, maxX, maxY }: Window, [across, down]: number[]): void {
    const nearM = this.focus[1] - minY;
    this.tilt = MAP_TILT;
    this.distanceM =
      nearM * Math.sin(MAP_TILT) +
      Math.max((0.48 * (maxX - minX)) / Math.tan(across), (0.5 * (maxY - minY) * Math.cos(MAP_TILT)) / Math.tan(down));
  }

  /** Takes the pose that another had over an earlier form of the ground. False if that place is not on this one. */
  follow({ layout, focus, ahead, tilt, distanceM, isWalking }: Orbit): boolean {
    const own = this.layout;
    if (own.kind === 'globe' && layout.kind === 'globe') {
      const scale = own.radiusM / layout.radiusM;
      Object.assign(this, { focus: times(focus, scale), ahead, tilt, isWalking, distanceM: distanceM * scale });
      return true;
    }
    if (own.kind === 'globe' || layout.kind === 'globe') return false;
    const [{ minX, minY, maxX, maxY }, [x, y]] = [own.window, focus];
    if (x < minX || x > maxX || y < minY || y > maxY) return false;
    Object.assign(this, { focus, ahead, tilt, isWalking, distanceM: Math.min(distanceM, this.farthestM) });
    return true;
  }

  walk(isWalking: boolean): void {
    this.isWalking = isWalking;
    this.distanceM = Math.min(WALKING_M, this.farthestM);
    this.tilt = isWalking ? MOST_TILT : HOME_TILT;
  }

  get up(): Triple {
    return upAt(this.layout, this.focus);
  }

  /** From far off, a whole body is seen square on. */
  private get shownTilt(): number {
    const { layout, distanceM, tilt } = this;
    return layout.kind === 'globe' && !this.isWalking
      ? tilt * (1 - smoothstep((distanceM / layout.radiusM - 0.1) / 1.3))
      : tilt;
  }

  /** Where the eye is, what it looks at, which way is up on the screen, and how far it is from the ground. */
  pose(ground: Quadtree): { eye: Triple; target: Triple; top: Triple; altitudeM: number } {
    const { up, ahead, distanceM, shownTilt } = this;
    const [cosine, sine] = [Math.cos(shownTilt), Math.sin(shownTilt)];
    const top = plus(times(ahead, cosine), up, sine);
    if (this.isWalking) {
      const eye = plus(this.focus, up, EYE_M - (ground.altitudeOf(this.focus) || 0));
      return { eye, target: plus(plus(eye, ahead, sine), up, -cosine), top, altitudeM: EYE_M };
    }
    const eye = plus(plus(this.focus, up, distanceM * cosine), ahead, -distanceM * sine);
    const altitudeM = ground.altitudeOf(eye) || distanceM * cosine;
    const liftM = Math.max(0, CLEARANCE * distanceM - altitudeM);
    return {
      eye: plus(eye, upAt(this.layout, eye), liftM),
      target: this.focus,
      top,
      altitudeM: altitudeM + liftM,
    };
  }

  /** Brings the focus back to the ground, which may have changed under it. */
  seat(ground: Quadtree, slack = SLACK): void {
    const altitudeM = ground.altitudeOf(this.focus) || 0;
    const slackM = slack * Math.min(this.distanceM, this.layout.rootSideM);
    this.focus = plus(this.focus, this.up, clamp(altitudeM, -slackM, slackM) - altitudeM);
  }

  /** Clockwise, and toward the horizon, in radians. */
  turn(heading: number, tilt: number): void {
    this.ahead = applied(turnAbout(this.up, -heading), this.ahead);
    this.tilt = clamp(this.tilt + tilt, 0, this.isWalking ? MOST_WALKING_TILT : MOST_TILT);
  }

  /** By angles across the screen, in radians. */
  pan(right: number, forward: number): void {
    const { ahead, up, distanceM, focus } = this;
    const aheadM = (forward * distanceM) / Math.max(0.35, Math.cos(this.shownTilt));
    this.moveTo(plus(plus(focus, cross(ahead, up), right * distanceM), ahead, aheadM), lengthOf(focus));
  }

  /** Multiplies the distance, and keeps `toward` where it is on the screen. */
  zoom(factor: number, toward = this.focus): void {
    if (this.isWalking) this.walk(false);
    const distanceM = clamp(this.distanceM * factor, NEAREST_M, this.farthestM);
    const share = 1 - distanceM / this.distanceM;
    this.distanceM = distanceM;
    const radiusM = lerp(lengthOf(this.focus), lengthOf(toward), share);
    this.moveTo(plus(this.focus, plus(toward, this.focus, -1), share), radiusM);
  }

  private moveTo(point: Triple, radiusM: number): void {
    const { layout } = this;
    if (layout.kind === 'globe') this.focus = times(unit(point), radiusM);
    else {
      const { minX, minY, maxX, maxY } = layout.window;
      this.focus = [clamp(point[0], minX, maxX), clamp(point[1], minY, maxY), point[2]];
    }
    this.ahead = unit(plus(this.ahead, this.up, -dot(this.ahead, this.up)));
  }
}
