/** The nearest shore to the pixels of a band of rows, which is what lets threads roughen one painting together. */
import { threadScratch } from '../../core/kernels/memory.ts';
import { NearestSites } from '../../core/math/distance.ts';
import type { Size } from '../picture/picture.ts';

export interface Rows {
  readonly fromRow: number;
  readonly toRow: number;
}

/** The shore's pixels, in raster order. */
export interface ShorePixels extends Size {
  readonly pixels: Int32Array;
}

const PIXELS_A_BAND = 2 ** 20;

/** Bands that start at a multiple of `step`. Each is several reaches high, since it must look that far beyond itself. */
export function bandsOver({ width, height }: Size, reach: number, step = 1): Rows[] {
  const rows = step * Math.ceil(Math.max(PIXELS_A_BAND / width, 2 * reach) / step);
  return Array.from({ length: Math.ceil(height / rows) }, (_, band) => ({
    fromRow: band * rows,
    toRow: Math.min(height, (band + 1) * rows),
  }));
}

function toPlaces(site: Int32Array, placeOf: Map<number, number>, places: Int32Array): void {
  for (let x = 0, last = -1, place = -1; x < site.length; x++) {
    if (site[x] !== last) place = placeOf.get(site[x]) ?? -1;
    last = site[x];
    places[x] = place;
  }
}

export class ShoreBand {
  /** For the row last asked for: the place in the shore of each pixel's nearest, or −1 beyond reach. */
  readonly places: Int32Array;
  private readonly nearest: NearestSites;
  private readonly placeOf = new Map<number, number>();
  private readonly top: number;

  constructor(
    { width, height, pixels }: ShorePixels,
    { fromRow, toRow }: Rows,
    private readonly reach: number,
  ) {
    this.top = Math.max(0, Math.floor(fromRow - reach));
    const rows = Math.min(height, Math.ceil(toRow + reach)) - this.top;
    const scratch = threadScratch();
    const { top } = scratch;
    const mask = scratch.array(Uint8Array, width * rows).fill(0);
    pixels.forEach((pixel, place) => {
      const at = pixel - this.top * width;
      if (at < 0 || at >= mask.length) return;
      mask[at] = 1;
      this.placeOf.set(at, place);
    });
    this.nearest = new NearestSites(mask, { width, height: rows, wrapsX: true });
    scratch.top = top;
    this.places = new Int32Array(width);
  }

  /** Fills `places`, and returns the squared distances. */
  row(y: number): Float64Array {
    const { site, squared } = this.nearest.row(y - this.top, this.reach);
    toPlaces(site, this.placeOf, this.places);
    return squared;
  }
}
