import { Cache } from '../../core/math/cache.ts';
import type { Samples } from '../geotiff/samples.ts';

const MIN_BYTES = 64 * 2 ** 20;
const MAX_BYTES = 2 ** 30;
/** What an entry costs beyond its samples. */
const ENTRY_BYTES = 256;

const cacheOf = (bytes: number) => new Cache<string, Samples>(bytes, (samples) => samples.byteLength + ENTRY_BYTES);

/** Decoded pieces of rasters. The tiles of a set share one, so that memory does not grow with their number. */
export class Decoded {
  private bytes = MIN_BYTES;
  private cache = cacheOf(MIN_BYTES);
  private readers = 0;

  /** A reader's own way in, by keys of its choosing. */
  pieces(): <Piece extends Samples>(key: number | string, decode: () => Piece) => Piece {
    const reader = this.readers++;
    return <Piece extends Samples>(key: number | string, decode: () => Piece) =>
      (this.cache.get(`${reader} ${key}`) ?? this.cache.set(`${reader} ${key}`, decode())) as Piece;
  }

  /** Grows until it is sure to keep so much, which is half of its capacity. */
  makeRoom(bytes: number): void {
    if (2 * bytes <= this.bytes || this.bytes === MAX_BYTES) return;
    this.bytes = Math.min(MAX_BYTES, 3 * bytes);
    this.cache = cacheOf(this.bytes);
  }
}
