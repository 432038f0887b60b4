/** A camera's view of the painting, read as a view of a ball: its middle faces the screen. */
import { Camera } from '../map/camera.ts';
import type { Point } from '../sheet/shapes.ts';

/** The share of the stage's shorter side that the ball fills, before any zoom. It leaves room for the key. */
const FILLS = 0.82;

export class Orbit {
  readonly camera: Camera;
  private readonly unmoved: Camera;

  constructor({ width, height }: Camera) {
    this.camera = new Camera(width, height);
    this.unmoved = new Camera(width, height);
  }

  /** Angles are in radians, with longitude from the seam. */
  poseOn(screen: Element) {
    const { camera } = this;
    const { x, y, scale } = camera.viewOn(screen);
    const zoom = scale / this.unmoved.viewOn(screen).scale;
    return {
      longitude: (2 * Math.PI * x) / camera.width,
      latitude: Math.PI * (0.5 - y / camera.height),
      radiusPx: (zoom * FILLS * Math.min(screen.clientWidth, screen.clientHeight)) / 2,
    };
  }

  /** The ground at the middle keeps pace with the pointer. */
  turn(screen: Element, rightPx: number, downPx: number): void {
    const { camera } = this;
    const perPx = camera.viewOn(screen).scale / (Math.PI * this.poseOn(screen).radiusPx);
    camera.pan(screen, (rightPx * perPx * camera.width) / 2, downPx * perPx * camera.height);
  }

  /** The place on the painting under a place on the screen, if the ball is there. The ball's shader does the same. */
  pointAt(screen: Element, at: Point): Point | null {
    const { longitude, latitude, radiusPx } = this.poseOn(screen);
    const [right, up] = [(at.x - screen.clientWidth / 2) / radiusPx, (screen.clientHeight / 2 - at.y) / radiusPx];
    const toward = Math.sqrt(1 - right * right - up * up);
    if (Number.isNaN(toward)) return null;
    const north = up * Math.cos(latitude) + toward * Math.sin(latitude);
    const out = toward * Math.cos(latitude) - up * Math.sin(latitude);
    return {
      x: (this.camera.width * (longitude + Math.atan2(right, out))) / (2 * Math.PI),
      y: (this.camera.height * Math.atan2(Math.hypot(right, out), north)) / Math.PI,
    };
  }
}
