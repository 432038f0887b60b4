import { computed, type Signal, signal } from '@preact/signals';
import { forEachRun, Pixels, RunList, type Runs, type RunVisitor } from '../../../shared/pixels.ts';
import type { Patched, SheetName, WorldState } from '../../../shared/world-messages.ts';
import { api, request } from '../../api.ts';
import type { History } from '../../history.ts';
import { keepsMine, notSeen, Outbox } from '../../outbox.ts';
import { Tiles } from './tiles.ts';

/** So many numbers of runs fit well within the server's cap on a request. */
const NUMBERS_A_REQUEST = 3_000_000;

/** Painting that is under way. It shows at once, and becomes one step of the history when it ends. */
export interface Stroke {
  /** A stroke may change each pixel only once. */
  paint: RunVisitor;
  end(): void;
}

/** The painting or the overlay. Each change goes into the history, and to the server. */
export class Sheet {
  readonly tiles: Tiles;
  readonly fingerprint: Signal<string>;
  readonly savedFingerprint: Signal<string>;
  readonly isUnsaved = computed(() => this.fingerprint.value !== this.savedFingerprint.value);
  private sentFingerprint: string;
  private unsent: Runs[] = [];
  /** The page is about to be loaded again, with the server's pixels. */
  private isGivenUp = false;
  private readonly outbox = new Outbox(() => this.send());

  private constructor(
    readonly name: SheetName,
    readonly pixels: Pixels,
    private readonly history: History,
    saved: string,
  ) {
    this.tiles = new Tiles(pixels);
    this.fingerprint = signal(pixels.fingerprint);
    this.savedFingerprint = signal(saved);
    this.sentFingerprint = pixels.fingerprint;
  }

  static async open(name: SheetName, { width, height, saved }: WorldState, history: History): Promise<Sheet> {
    const pixels = new Pixels(width, height, new Int32Array(width * height));
    forEachRun(await runsAt(`world/sheets/${name}`), pixels.load);
    return new Sheet(name, pixels, history, saved[name]);
  }

  begin(): Stroke {
    const [before, after] = [new RunList(), new RunList()];
    const release = this.history.hold();
    return {
      paint: (from, length, word) =>
        this.pixels.fill(from, length, word, (start, count, old) => {
          before.add(start, count, old);
          after.add(start, count, word);
          this.tiles.touch(start, count);
        }),
      end: () => {
        release();
        const [undone, done] = [before.runs, after.runs];
        if (done.length === 0) return;
        this.publish(done);
        this.history.add({ undo: () => this.apply(undone), redo: () => this.apply(done), bytes: 2 * done.byteLength });
      },
    };
  }

  /** A whole stroke at once. */
  change(work: (paint: RunVisitor) => void): void {
    const stroke = this.begin();
    work(stroke.paint);
    stroke.end();
  }

  private apply(runs: Runs): void {
    forEachRun(runs, (start, count, word) => {
      this.pixels.fill(start, count, word);
      this.tiles.touch(start, count);
    });
    this.publish(runs);
  }

  private publish(runs: Runs): void {
    this.queue(runs);
    this.fingerprint.value = this.pixels.fingerprint;
    this.outbox.post();
  }

  private queue(runs: Runs): void {
    for (let at = 0; at < runs.length; at += NUMBERS_A_REQUEST)
      this.unsent.push(runs.subarray(at, at + NUMBERS_A_REQUEST));
  }

  /** Resolves once the server is known to hold these very pixels, whatever other tabs or a restart have done. */
  async sent(): Promise<void> {
    this.unsent.push(new Int32Array());
    await this.outbox.flush();
    if (this.isGivenUp) throw notSeen(`the ${this.name}`);
  }

  private async send(): Promise<void> {
    while (this.unsent.length > 0 && !this.isGivenUp) {
      const [{ buffer, byteOffset, byteLength }] = this.unsent;
      const route = `world/sheets/${this.name}?width=${this.pixels.width}&from=${this.sentFingerprint}`;
      const held = await api<Patched>('PATCH', route, new Uint8Array(buffer, byteOffset, byteLength));
      if (held.isPainted) this.unsent.shift();
      else await this.reconcile(held);
      this.sentFingerprint = held.fingerprint;
      this.savedFingerprint.value = held.saved;
    }
  }

  /** The server's pixels are not those that it was last sent. */
  private async reconcile({ fingerprint, saved }: Patched): Promise<void> {
    const isSame = fingerprint === this.pixels.fingerprint;
    // A restart that found nothing kept has forgotten these strokes, which then replace nobody's.
    const isForgotten = fingerprint === saved && saved === this.savedFingerprint.peek();
    const conflict = `The ${this.name} was changed in another tab, or while the studio was stopped.`;
    this.isGivenUp = !isSame && !isForgotten && !(await keepsMine(conflict));
    this.unsent = [];
    if (this.isGivenUp) setTimeout(() => location.reload());
    else if (!isSame) this.queue(this.pixels.toRuns());
  }
}

export const runsAt = async (route: string): Promise<Runs> =>
  new Int32Array(await (await request('GET', route)).arrayBuffer());
