import { statSync } from 'node:fs';
import type { LivePicture } from '../../../commands/painted/live.ts';
import { sharedArray } from '../../../core/shared-array.ts';
import { pngMeanwhile } from '../../../formats/png.ts';
import { type Picture, pixelWords } from '../../../painting/picture/picture.ts';
import { BLANK, forEachRun, isDraft, Pixels, scanRuns, undrafted } from '../../shared/pixels.ts';
import { deny } from '../faults.ts';

const stampOf = (path: string | null): string => {
  const stats = path === null ? undefined : statSync(path, { throwIfNoEntry: false });
  return stats ? `${stats.size} ${stats.mtimeMs}` : '';
};

/** A painting or an overlay as it is on screen. */
export class OpenSheet {
  readonly pixels: Pixels;
  /** The file that it was read from or last saved as; null for an overlay that has none yet. */
  path: string | null = null;
  savedFingerprint = '';
  private stamp = '';

  constructor(
    { width, height }: Picture,
    source: Picture | null,
    private readonly holdsDrafts: boolean,
  ) {
    this.pixels = new Pixels(width, height, sharedArray(Int32Array, width * height));
    if (source) {
      scanRuns(pixelWords(source), (start, count, word) => this.pixels.load(start, count, this.stored(word)));
    }
    this.markSaved(source?.name ?? null);
  }

  /** A word as files hold it, where no mark is a draft. */
  private stored(word: number): number {
    return this.holdsDrafts ? undrafted(word) : word;
  }

  markSaved(path: string | null): void {
    this.path = path;
    this.stamp = stampOf(path);
    this.savedFingerprint = this.pixels.fingerprint;
  }

  get isUnsaved(): boolean {
    return this.pixels.fingerprint !== this.savedFingerprint;
  }

  get isChangedOnDisk(): boolean {
    return ![this.stamp, ''].includes(stampOf(this.path));
  }

  /** Paints runs from the page: all of them, or if any is out of bounds, none. */
  paint(bytes: ArrayBuffer): void {
    if (bytes.byteLength % 12 !== 0) deny(400, 'runs are threes of 32-bit numbers');
    const runs = new Int32Array(bytes);
    const { pixels } = this;
    let total = 0;
    forEachRun(runs, (start, count) => {
      total += count;
      if (start < 0 || count < 0 || Math.max(start + count, total) > pixels.words.length) {
        deny(400, 'the runs do not fit the sheet');
      }
    });
    forEachRun(runs, (start, count, word) => pixels.fill(start, count, word));
  }

  /** The pixels, which are shared and not copied, unless `recolour` is given. */
  picture(name: string, recolour?: (word: number) => number): LivePicture {
    const { width, height } = this.pixels;
    let { pixels } = this;
    if (recolour) {
      pixels = new Pixels(width, height, sharedArray(Int32Array, width * height));
      forEachRun(this.pixels.toRuns(), (start, count, word) => pixels.load(start, count, recolour(word)));
    }
    return { name, width, height, rgba: new Uint8Array(pixels.words.buffer), fingerprint: pixels.fingerprint };
  }

  png(): Promise<Buffer> {
    const { width, height, rgba } = this.picture('', this.holdsDrafts ? undrafted : undefined);
    return pngMeanwhile({ width, height }, 'rgba', rgba);
  }
}

export const withoutDraft = (word: number): number => (isDraft(word) ? BLANK : word);
