/** Thin classes that run along a shore, such as a beach or surf. They move with it, and keep their width. */
import { wrap } from '../../core/math/curves.ts';
import { NearestSites } from '../../core/math/distance.ts';
import { columnWithin } from './blocks.ts';
import { type Coasts, eastOf, findShore } from './shore.ts';

/** The shore's direction is taken over this many steps either way. */
const TANGENT_STEPS = 5;
/** A fringe is at least this many times as long as it is wide. A border that meets the shore is not. */
const LEAST_LENGTH = 8;

/** Those on one side of the water's edge. Arrays have a value for each shore pixel. */
export class Fringes {
  /** 0 where there is none. */
  readonly widthsPx: Float32Array;
  private readonly classes: Uint8Array;
  private readonly behind: Uint8Array;

  /** `side` is 1 for land and 0 for sea. A band wider than `widestPx` is no fringe. */
  constructor(
    private readonly coasts: Coasts,
    private readonly side: number,
    widestPx: number,
  ) {
    const edge = side ? coasts.pixels : coasts.seaward;
    this.widthsPx = new Float32Array(edge.length);
    this.classes = Uint8Array.from(edge, (pixel) => coasts.painting.classes[pixel]);
    this.behind = new Uint8Array(edge.length);
    for (const line of coasts.lines) {
      const steps = line.steps.filter((place) => place >= 0);
      const widths = steps.map((place, step) => {
        const [before, after] = [-1, 1].map((way) => steps[wrap(step + way * TANGENT_STEPS, steps.length)]);
        return this.measure(place, edge[place], [coasts.pixels[before], coasts.pixels[after]], widestPx);
      });
      for (let from = 0, to = 0; from < steps.length; from = to) {
        let sumPx = widths[to++];
        while (sumPx > 0 && widths[to] > 0 && this.classes[steps[to]] === this.classes[steps[from]])
          sumPx += widths[to++];
        if (to - from < (LEAST_LENGTH * sumPx) / (to - from)) continue;
        for (let step = from; step < to; step++) this.widthsPx[steps[step]] = widths[step];
      }
    }
  }

  /** Goes straight in from the water's edge until another class of the same side begins. */
  private measure(place: number, start: number, [before, after]: number[], widestPx: number): number {
    const { painting, land } = this.coasts;
    const { width, height, classes } = painting;
    const east = eastOf(before % width, after % width, width);
    const south = Math.floor(after / width) - Math.floor(before / width);
    const scale = (this.side ? 1 : -1) / Math.sqrt(east * east + south * south);
    const [x, y] = [start % width, Math.floor(start / width)];
    for (let depth = 1; depth <= widestPx; depth++) {
      const dx = Math.floor(0.5 - depth * scale * south);
      const dy = Math.floor(0.5 + depth * scale * east);
      const row = y + dy;
      if (!(row >= 0 && row < height)) break;
      const index = classes[(row * width + columnWithin(x + dx, width, true)) | 0];
      if (index === this.classes[place]) continue;
      if (land[index] !== this.side) break;
      this.behind[place] = index;
      return Math.sqrt(dx * dx + dy * dy);
    }
    return 0;
  }

  /**
   * Lays the fringes along the shore of `roughened`, and takes them from where they no longer belong. `bands` list the
   * pixels that a fringe may leave or reach, in raster order, each with its nearest shore's place.
   */
  relay(roughened: Uint8Array, bands: readonly Int32Array[]): void {
    const { side, coasts, widthsPx } = this;
    const swept: number[] = [];
    for (const band of bands)
      for (let at = 0; at < band.length; at += 2) if (widthsPx[band[at + 1]] > 0) swept.push(band[at], band[at + 1]);
    if (swept.length === 0) return;
    const { width, height } = coasts.painting;
    const { mask } = findShore({ width, height, classes: roughened }, coasts.land);
    const nearest = new NearestSites(mask, { width, height, wrapsX: true });
    const reach = this.widthsPx.reduce((most, each) => Math.max(most, each)) + 1;
    for (let at = 0, lastRow = -1; at < swept.length; at += 2) {
      const [pixel, place] = [swept[at], swept[at + 1]];
      if (coasts.land[roughened[pixel]] !== side) continue;
      const y = Math.floor(pixel / width);
      if (y !== lastRow) nearest.row(y, reach);
      lastRow = y;
      // The shore's own pixels are the first of the land, and one step from the first of the sea.
      const depthPx = Math.sqrt(nearest.squared[pixel % width]) + side - 1;
      if (depthPx < this.widthsPx[place] - 0.25) roughened[pixel] = this.classes[place];
      else if (roughened[pixel] === this.classes[place]) roughened[pixel] = this.behind[place];
    }
  }
}
