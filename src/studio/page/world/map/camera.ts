import { signal } from '@preact/signals';
import { clamp } from '../../../../core/math/curves.ts';
import type { Point } from '../sheet/shapes.ts';

/** The painting's pixel at the middle of the screen, and the screen's pixels for each of the painting's. */
export interface View extends Point {
  readonly scale: number;
}

interface Screen {
  readonly clientWidth: number;
  readonly clientHeight: number;
}

const MARGIN_PX = 20;
const MOST_SCALE = 48;

export class Camera {
  /** Null fits the whole painting, whatever the screen's size. */
  readonly moved = signal<View | null>(null);
  /** Where the pointer is on the painting. */
  readonly pointer = signal<Point | null>(null);

  constructor(
    readonly width: number,
    readonly height: number,
    private readonly isFlatNow = () => false,
  ) {}

  /** Its left and right edges do not meet. */
  get isFlat(): boolean {
    return this.isFlatNow();
  }

  private fitted({ clientWidth, clientHeight }: Screen): View {
    const room = (screenPx: number) => Math.max(screenPx - 2 * MARGIN_PX, MARGIN_PX);
    const scale = Math.min(room(clientWidth) / this.width, room(clientHeight) / this.height);
    return { x: this.width / 2, y: this.height / 2, scale };
  }

  viewOn(screen: Screen): View {
    return this.moved.peek() ?? this.fitted(screen);
  }

  /** x runs on past the seam, so that a stroke across it has no jump. */
  pointAt(screen: Screen, at: Point): Point {
    const { x, y, scale } = this.viewOn(screen);
    return { x: x + (at.x - screen.clientWidth / 2) / scale, y: y + (at.y - screen.clientHeight / 2) / scale };
  }

  pan(screen: Screen, rightPx: number, downPx: number): void {
    const { x, y, scale } = this.viewOn(screen);
    this.moved.value = {
      x: this.isFlat ? clamp(x - rightPx / scale, 0, this.width) : x - rightPx / scale,
      y: clamp(y - downPx / scale, 0, this.height),
      scale,
    };
  }

  zoom(screen: Screen, factor: number, about = { x: screen.clientWidth / 2, y: screen.clientHeight / 2 }): void {
    const [view, fixed, whole] = [this.viewOn(screen), this.pointAt(screen, about), this.fitted(screen).scale];
    const scale = clamp(view.scale * factor, whole / 2, Math.max(MOST_SCALE, whole));
    const kept = view.scale / scale;
    const y = clamp(fixed.y + (view.y - fixed.y) * kept, 0, this.height);
    this.moved.value = { x: fixed.x + (view.x - fixed.x) * kept, y, scale };
  }

  readonly fit = (): void => {
    this.moved.value = null;
  };
}
