/** Keeps the picture up with the scene, the camera and the sun, and draws nothing while none of them changes. */
import { signal } from '@preact/signals';
import { plus } from '../../../core/math/rotation.ts';
import { coordinatesOf, nameOf, TILE_CELLS, type TileKey } from '../../../outputs/view/layout.ts';
import type { SceneOutline } from '../../../outputs/view/scene.ts';
import type { Sun } from '../../../surface/lighting.ts';
import { Drafter, reachOf } from './draft-tiles.ts';
import type { Tints } from './drape.ts';
import { Orbit } from './orbit.ts';
import { lengthOf, Quadtree, type Spot } from './quadtree.ts';
import type { TileSource } from './source.ts';
import { spotAlong, spotAt } from './spot.ts';
import { Stage } from './stage.ts';

/** The view is taken to be at rest this long after it last moved. */
const REST_MS = 250;

interface Shown {
  readonly source: TileSource;
  readonly tree: Quadtree;
  readonly brightness: number;
  readonly reachM: number;
  readonly awaited: Set<string>;
  isStopped?: boolean;
  tints?: Tints;
}

export class Viewer {
  readonly outline = signal<SceneOutline | undefined>(undefined);
  readonly sun = signal<Sun>({ azimuthDegrees: 0, elevationDegrees: 0 });
  /** Of the last frame. `scene` counts the scenes shown. */
  readonly drawn = signal({ scene: 0, isFinished: false, metresPerPixel: 0, rocks: 0 });
  /** Under the pointer, or else in the middle of the view. */
  readonly spot = signal<Spot | undefined>(undefined);
  readonly isWalking = signal(false);
  private readonly stage: Stage;
  private readonly drafter = new Drafter();
  private shown: Shown | undefined;
  private orbit: Orbit | undefined;
  private pointer: [number, number] | undefined;
  private scenes = 0;
  private turn = 0;
  private frame = 0;
  private timer = 0;
  private movedMs = -Infinity;

  constructor(
    private readonly canvas: HTMLCanvasElement,
    private readonly onFault: (error: unknown) => void,
  ) {
    this.stage = new Stage(canvas);
  }

  get pixelAngle(): number {
    return this.stage.pixelAngle;
  }

  /** Resolves once a draft has taken the place of what was shown, or a later scene has. The camera stays if it can. */
  async show(open: () => Promise<TileSource>): Promise<void> {
    const turn = ++this.turn;
    const old = this.shown;
    // The threads are needed for the new scene, but if that is refused the old one carries on.
    if (old) old.isStopped = true;
    try {
      const source = await open();
      if (turn === this.turn) await this.draft(source, turn);
    } catch (error) {
      if (old && turn === this.turn) old.isStopped = false;
      this.redraw();
      throw error;
    }
  }

  private async draft(source: TileSource, turn: number): Promise<void> {
    const { outline } = source;
    const before = this.outline.peek();
    const isSame = JSON.stringify(before?.layout) === JSON.stringify(outline.layout);
    const first = (isSame && this.orbit) || this.homeOf(outline);
    const kept = this.orbit && (isSame || first.follow(this.orbit)) ? first : undefined;
    const tree = new Quadtree(outline.layout);
    const eye = this.stage.aim(first, (kept && this.shown?.tree) || tree);
    const tiles = await this.drafter.tiles(source, tree, eye, () => turn === this.turn);
    if (turn !== this.turn) return;
    for (const tile of tiles) tree.add(tile);
    const reachM = reachOf(tiles);
    const orbit = kept ?? this.homeOf(outline, reachM);
    tree.select(this.stage.aim(orbit, tree));
    if (!kept) orbit.seat(tree, 0);
    if (JSON.stringify(before?.sun) !== JSON.stringify(outline.sun)) this.sun.value = outline.sun;
    const brightness = tiles.reduce((sum, tile) => sum + tile.brightness, 0) / tiles.length;
    this.shown = { source, tree, brightness, reachM, awaited: new Set(), isStopped: source.isPassing };
    this.orbit = orbit;
    this.outline.value = outline;
    this.scenes++;
    this.draw();
  }

  private homeOf(outline: SceneOutline, reachM?: number): Orbit {
    return new Orbit(outline, this.stage.halfAngles, reachM);
  }

  readonly goHome = (): void => {
    if (!this.shown) return;
    this.orbit = this.homeOf(this.shown.source.outline, this.shown.reachM);
    this.orbit.seat(this.shown.tree, 0);
    this.redraw();
  };

  move(change: (orbit: Orbit) => void): void {
    if (this.orbit) change(this.orbit);
    this.movedMs = performance.now();
    this.redraw();
  }

  setSun(sun: Partial<Sun>): void {
    this.sun.value = { ...this.sun.peek(), ...sun };
    this.move(() => {});
  }

  async setSunByDate(time: string): Promise<void> {
    const { shown, orbit } = this;
    const sun = orbit && (await shown?.source.sunAt?.(...coordinatesOf(shown.tree.layout, orbit.focus), time));
    if (sun) this.setSun(sun);
  }

  /** The scene on show, the place looked at, and how much ground the view takes in there. */
  get sight() {
    const { shown, orbit } = this;
    if (!shown || !orbit) return undefined;
    const [x, y] = coordinatesOf(shown.tree.layout, orbit.focus);
    return { source: shown.source, x, y, spanM: orbit.distanceM * this.pixelAngle * this.canvas.clientWidth };
  }

  /** Until the next scene. */
  drape(tints: Tints | undefined): void {
    if (this.shown) this.shown.tints = tints;
    this.redraw();
  }

  readonly toggleWalking = (): void => this.move((orbit) => orbit.walk(!orbit.isWalking));

  /** Heights at even steps between two places on the canvas, given as shares of its size. NaN where there is no ground. */
  profile(ends: number[][], steps: number): { heightsM: number[]; lengthM: number } | undefined {
    const { shown, orbit, stage, canvas } = this;
    if (!shown || !orbit) return undefined;
    const [from, to] = ends.map(([x, y]) =>
      shown.tree.pick(...stage.ray(x * canvas.clientWidth, y * canvas.clientHeight), orbit.distanceM),
    );
    if (!from || !to) return undefined;
    const way = plus(to.position, from.position, -1);
    const heightsM = Array.from(
      { length: steps + 1 },
      (_, step) => shown.tree.spotUnder(plus(from.position, way, step / steps))?.heightM ?? Number.NaN,
    );
    const { layout } = shown.tree;
    const levelM = Math.sqrt(Math.max(0, lengthOf(way) ** 2 - (to.heightM - from.heightM) ** 2));
    // On a whole body the way is a chord.
    const lengthM =
      layout.kind === 'globe' ? 2 * layout.radiusM * Math.asin(Math.min(1, levelM / (2 * layout.radiusM))) : levelM;
    return { heightsM, lengthM };
  }

  /** In CSS pixels on the canvas; undefined once the pointer has left it. */
  point(at: [number, number] | undefined): Spot | undefined {
    const { shown, orbit } = this;
    this.pointer = at;
    if (shown && orbit)
      this.spot.value = at
        ? spotAlong(shown.tree, this.stage.rocks, this.stage.ray(...at), orbit.distanceM)
        : spotAt(shown.tree, this.stage.rocks, orbit.focus);
    return this.spot.peek();
  }

  readonly redraw = (): void => {
    this.frame ||= requestAnimationFrame(() => this.draw());
  };

  private select({ tree }: Shown, orbit: Orbit) {
    orbit.seat(tree);
    return tree.select(this.stage.aim(orbit, tree));
  }

  private draw(): void {
    const { shown, orbit, stage } = this;
    this.cancelFrames();
    if (!shown || !orbit) return;
    const { drawn: tiles, wanted } = this.select(shown, orbit);
    const isMoving = performance.now() - this.movedMs < REST_MS;
    const { source, brightness } = shown;
    stage.draw({
      outline: source.outline,
      tiles,
      orbit,
      sun: this.sun.peek(),
      brightness,
      tints: shown.tints,
      isMoving,
    });
    if (isMoving) this.timer = window.setTimeout(this.redraw, REST_MS);
    this.ask(shown, wanted);
    this.point(this.pointer);
    this.isWalking.value = orbit.isWalking;
    this.drawn.value = {
      scene: this.scenes,
      isFinished: !isMoving && (wanted.length === 0 || !!shown.isStopped),
      metresPerPixel: orbit.distanceM * stage.pixelAngle,
      rocks: stage.rockCount,
    };
  }

  /** Only a few at a time, so that what is asked for next follows the eye. */
  private ask(shown: Shown, wanted: TileKey[]): void {
    const { source, awaited } = shown;
    for (const key of wanted) {
      if (shown.isStopped || awaited.size > source.lanes) return;
      if (!awaited.has(nameOf(key))) void this.fetch(shown, key);
    }
  }

  private async fetch(shown: Shown, key: TileKey): Promise<void> {
    shown.awaited.add(nameOf(key));
    try {
      shown.tree.add((await shown.source.tiles([key], TILE_CELLS))[0]);
    } catch (error) {
      if (!shown.isStopped && shown === this.shown) this.onFault(error);
      shown.isStopped = true;
    }
    shown.awaited.delete(nameOf(key));
    if (shown !== this.shown || !this.orbit) return;
    this.ask(shown, this.select(shown, this.orbit).wanted);
    if (shown.awaited.size === 0 && !shown.isStopped) this.redraw();
    else this.timer ||= window.setTimeout(this.redraw, this.stage.quality.streamingMs);
  }

  private cancelFrames(): void {
    cancelAnimationFrame(this.frame);
    clearTimeout(this.timer);
    [this.frame, this.timer] = [0, 0];
  }

  dispose(): void {
    this.turn++;
    this.cancelFrames();
    this.shown = undefined;
    this.stage.dispose();
  }
}
