import { statSync } from 'node:fs';
import type { LivePicture } from '../../../commands/painted/live-world.ts';
import { sharedArray } from '../../../core/shared-array.ts';
import { png } from '../../../formats/png.ts';
import { type Picture, pixelWords } from '../../../painting/picture/picture.ts';
import { BLANK, forEachRun, isDraft, Pixels, type Runs, scanRuns, undrafted } from '../../shared/pixels.ts';
import type { SheetState } from '../../shared/world-messages.ts';
import { deny } from '../faults.ts';
import type { Keepsake } from '../keepsakes.ts';

const RUN_BYTES = 12;
/** A keepsake holds the fingerprint of the saved sheet, padded to this length, and then all runs painted on it. */
const HEAD_BYTES = 24;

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
    readonly keepsake: Keepsake,
  ) {
    this.pixels = new Pixels(width, height, sharedArray(Int32Array, width * height));
    if (source) {
      scanRuns(pixelWords(source), (start, count, word) => this.pixels.load(start, count, this.stored(word)));
    }
    this.takeAsSaved(source?.name ?? null);
    this.recover();
  }

  /** Paints again what an earlier run left unsaved. */
  private recover(): void {
    const kept = this.keepsake.read();
    if (!kept) return;
    // A crash may have cut the last run short.
    const whole = kept.subarray(0, kept.length - (kept.length % RUN_BYTES));
    this.fill(new Int32Array(Uint8Array.from(whole.subarray(HEAD_BYTES)).buffer));
    if (!this.isUnsaved) this.keepsake.forget();
    else if (whole.length < kept.length) this.keepsake.replace(whole);
    if (this.isUnsaved && !this.head.equals(kept.subarray(0, HEAD_BYTES))) this.stamp = 'another picture';
  }

  private get head(): Buffer {
    return Buffer.from(this.savedFingerprint.padEnd(HEAD_BYTES));
  }

  get state(): SheetState {
    return { fingerprint: this.pixels.fingerprint, saved: this.savedFingerprint };
  }

  /** A word as files hold it, where no mark is a draft. */
  private stored(word: number): number {
    return this.holdsDrafts ? undrafted(word) : word;
  }

  markSaved(path: string): void {
    this.takeAsSaved(path);
    this.keepsake.forget();
  }

  private takeAsSaved(path: string | null): void {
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
    if (bytes.byteLength % RUN_BYTES !== 0) deny(400, 'runs are threes of 32-bit numbers');
    if (bytes.byteLength === 0) return;
    const [runs, wasSaved] = [new Int32Array(bytes), !this.isUnsaved];
    this.checkFit(runs);
    this.fill(runs);
    const { keepsake, head, pixels } = this;
    if (!this.isUnsaved) keepsake.forget();
    else if (wasSaved) keepsake.replace(Buffer.concat([head, new Uint8Array(bytes)]));
    else if (keepsake.isBehind) keepsake.replace(Buffer.concat([head, new Uint8Array(pixels.toRuns().buffer)]));
    else keepsake.append(new Uint8Array(bytes));
  }

  private fill(runs: Runs): void {
    forEachRun(runs, (start, count, word) => this.pixels.fill(start, count, word));
  }

  private checkFit(runs: Runs): void {
    const { pixels } = this;
    let total = 0;
    forEachRun(runs, (start, count) => {
      total += count;
      if (start < 0 || count < 0 || Math.max(start + count, total) > pixels.words.length) {
        deny(400, 'the runs do not fit the sheet');
      }
    });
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

  png(): Buffer {
    const { width, height, rgba } = this.picture('', this.holdsDrafts ? undrafted : undefined);
    return png({ width, height }, 'rgba', rgba);
  }
}

export const withoutDraft = (word: number): number => (isDraft(word) ? BLANK : word);
