/** What a target writes with, once the ground is on disk. */
import type { Tile } from '../../core/geometry/grid.ts';
import type { RevisableFile, Spool } from '../../core/input/files.ts';
import type { Spread } from '../output.ts';
import { type Heights, planesOf, SheetReader, type StoredSheet, storedAround } from './blocks.ts';
import { type BoulderJob, planBoulders } from './boulders.ts';
import { type Image, kindOf, stripsOf } from './images.ts';
import { type Pair, type Sheet, wholeOf } from './sheet.ts';
import type { Source } from './source.ts';

/** What the command gives an export to write with. */
export interface Desk {
  /** A file within the export's folder. */
  create(name: string): RevisableFile;
  readonly spool: Spool;
  readonly spread: Spread;
  warn(message: string): void;
  /** Hears of each piece of the plan's cost that is done. */
  advance(label: string, costNs: number): void;
}

/** Work for other threads. */
export type Step =
  { stored: StoredSheet; strip: Image } | { stored: StoredSheet; chunk: Tile } | { boulders: BoulderJob; part: number };

export class Writer {
  boulderCount = 0;
  /** The first, which for most targets is the only one. */
  readonly sheet: Sheet;
  readonly heights: Heights;

  constructor(
    readonly source: Source,
    readonly stored: readonly StoredSheet[],
    readonly desk: Desk,
    /** Hears of each share of the writing that is done. */
    private readonly advance: (share: number) => void,
  ) {
    ({ sheet: this.sheet, heights: this.heights } = stored[0]);
  }

  write(name: string, data: Uint8Array | string): void {
    const file = this.desk.create(name);
    file.append(data);
    file.close();
  }

  /** The results of steps, in order. Together they are `share` of the writing. */
  private async *each<Result>(steps: Step[], share: number): AsyncGenerator<Result> {
    for await (const result of this.desk.spread(steps)) {
      yield result as Result;
      this.advance(share / steps.length);
    }
  }

  /** What the target's own `encode` makes of each of these tiles. */
  encoded<Encoded>(tiles: readonly Tile[], share: number): AsyncGenerator<Encoded> {
    return this.each(
      tiles.map((chunk) => ({ stored: storedAround(this.stored[0], chunk), chunk })),
      share,
    );
  }

  async images(images: Image[], share = 1): Promise<void> {
    const strips = images.map(stripsOf);
    const steps = strips
      .flat()
      .map((strip) => ({ stored: storedAround(this.stored[strip.sheet ?? 0], strip.tile), strip }));
    const encoded = this.each(steps, share);
    for (const [index, image] of images.entries()) {
      const file = this.desk.create(image.name);
      const writer = kindOf(image).open(file, image);
      for (const _ of strips[index]) writer.add((await encoded.next()).value);
      writer.finish?.();
      file.close();
    }
  }

  /** An 8-bit image of the whole sheet for each layer. */
  get masks(): Image[] {
    const tile = wholeOf(this.sheet);
    return this.source.layers.map(({ name }, layer) => ({
      kind: 'map',
      name: `masks/${name}.png`,
      tile,
      channels: planesOf('weights', 1, layer),
    }));
  }

  /** The height of the sample nearest a place, in metres east and north of the origin. */
  heightAt(place: Pair): number {
    const { cornerM, spacingM } = this.sheet;
    const [column, row] = cornerM.map((offsetM, axis) => Math.round(Math.abs(place[axis] - offsetM) / spacingM));
    return new SheetReader(this.stored[0], this.desk.spool).heights({ column, row, width: 1, height: 1 })[0];
  }

  /** Writes the boulder models, if there are any. `world` takes those of an SDF. */
  async boulders(job: Omit<BoulderJob, 'sheet'>, world?: RevisableFile): Promise<void> {
    const boulders = { ...job, sheet: this.sheet };
    const plan = planBoulders(this.source, boulders, {
      write: (name, bytes) => this.write(name, bytes),
      counted: (count) => {
        this.boulderCount = count;
      },
    });
    if (plan.costNs === 0) return;
    const steps = Array.from({ length: plan.partCount }, (_, part) => ({ boulders, part }));
    await plan.write(this.each(steps, 0), (name) => world ?? this.desk.create(name));
  }
}
