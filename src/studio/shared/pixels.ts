/** A painting's pixels, which the page and the server each hold, and the runs by which they keep each other in step. */
import { mix } from '../../core/math/hash.ts';
import type { Rgb } from '../../painting/settings/shared-fields.ts';

/** Threes of numbers: a pixel's index, how many pixels from there, and their word. */
export type Runs = Int32Array;

/** Red is a word's low byte and alpha its high one. */
export const wordOf = ([red, green, blue]: Rgb, alpha = 255): number =>
  red | (green << 8) | (blue << 16) | (alpha << 24);

export const BLANK = 0;

/** Generated marks are told from painted ones by their alpha, so undo and painting over them need no other record. */
export const DRAFT_ALPHA = 254;
export const isDraft = (word: number): boolean => word >>> 24 === DRAFT_ALPHA;
export const undrafted = (word: number): number => (isDraft(word) ? word | (1 << 24) : word);

export class RunList {
  private numbers = new Int32Array(3 * 256);
  private length = 0;

  add(start: number, count: number, word: number): void {
    if (this.length === this.numbers.length) {
      const numbers = new Int32Array(2 * this.length);
      numbers.set(this.numbers);
      this.numbers = numbers;
    }
    this.numbers[this.length++] = start;
    this.numbers[this.length++] = count;
    this.numbers[this.length++] = word;
  }

  get runs(): Runs {
    return this.numbers.slice(0, this.length);
  }
}

export type RunVisitor = (start: number, count: number, word: number) => void;

export function forEachRun(runs: Runs, visit: RunVisitor): void {
  for (let at = 0; at < runs.length; at += 3) visit(runs[at], runs[at + 1], runs[at + 2]);
}

/** Visits each stretch of equal values. The visitor may change the stretch that it is given. */
export function scanRuns(values: Int32Array | Uint8Array, visit: RunVisitor, from = 0, to = values.length): void {
  for (let start = from, end = from; start < to; start = end) {
    const value = values[start];
    while (end < to && values[end] === value) end++;
    visit(start, end - start, value);
  }
}

export class Pixels {
  private readonly sums = new Int32Array(2);

  /** `words` must start blank. */
  constructor(
    readonly width: number,
    readonly height: number,
    readonly words: Int32Array,
  ) {}

  /** Equal for equal pixels, however they were painted, and kept up at the cost of the runs that change. */
  get fingerprint(): string {
    return this.sums.join('_');
  }

  get isBlank(): boolean {
    return this.sums.every((sum) => sum === 0);
  }

  /** Pixel i weighs H(i + 1) − H(i), so a run's weights sum to the difference of two hashes. */
  private tally(start: number, count: number, word: number, sign: number): void {
    if (word === BLANK) return;
    for (let lane = 0; lane < 2; lane++) {
      this.sums[lane] += sign * Math.imul(mix(lane + 1, word) | 1, mix(lane + 3, start + count) - mix(lane + 3, start));
    }
  }

  /** Paints a run. `onChange` hears of each part that was otherwise, and what it was. */
  fill(from: number, length: number, word: number, onChange?: RunVisitor): void {
    const change: RunVisitor = (start, count, old) => {
      if (old === word) return;
      this.tally(start, count, old, -1);
      this.tally(start, count, word, 1);
      this.words.fill(word, start, start + count);
      onChange?.(start, count, old);
    };
    scanRuns(this.words, change, from, from + length);
  }

  /** Paints a run that is known to be blank. */
  readonly load: RunVisitor = (start, count, word) => {
    this.tally(start, count, word, 1);
    if (word !== BLANK) this.words.fill(word, start, start + count);
  };

  toRuns(): Runs {
    const list = new RunList();
    if (this.isBlank) list.add(0, this.words.length, BLANK);
    else scanRuns(this.words, (start, count, word) => list.add(start, count, word));
    return list.runs;
  }
}
