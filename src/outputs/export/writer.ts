/** What a target writes with, once the ground is on disk. */

import type { Tile } from '../../core/geometry/grid.ts';
import type { RevisableFile, Spool } from '../../core/input/files.ts';
import type { Spread } from '../output.ts';
import { type Heights, planesOf, SheetReader, type StoredSheet, storedAround } from './blocks.ts';
import { type BoulderFormat, type BoulderJob, planBoulders } from './boulders.ts';
import { type Image, kindOf, stripsOf } from './images.ts';
import type { Setting } from './setting.ts';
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

/** Work that any thread can do. Its input and result must survive structured cloning. */
export interface Step<Input = never, Result = unknown> {
  readonly name: string;
  /** The reader holds only the samples that the step was given. */
  run(context: { source: Source; reader: SheetReader; spool: Spool }, input: Input): Result;
}

/** Each must be listed in plan.ts, or among a target's `steps`. */
export const step = <Input, Result>(name: string, run: Step<Input, Result>['run']): Step<Input, Result> => ({
  name,
  run,
});

export interface StepCall {
  readonly name: string;
  readonly stored: StoredSheet;
  readonly input: unknown;
}

const stripStep = step('strip', ({ reader }, strip: Image) => kindOf(strip).encode(reader, strip));
const boulderStep = step('boulders', ({ source, spool }, { job, part }: { job: BoulderJob; part: number }) =>
  planBoulders(source, job).part(part, spool),
);

export const WRITER_STEPS = [stripStep, boulderStep];

/** One kind of plant, as the manifest lists it. */
export interface Planted {
  readonly name: string;
  readonly form: string;
  /** Of one whose scale is 1. */
  readonly height_m: number;
  readonly width_m: number;
  readonly count: number;
  readonly file: string;
  readonly model?: string;
}

export class Writer {
  boulderCount = 0;
  plants: Planted[] = [];
  /** The file of its mesh, if there is any. */
  waterMesh: string | null = null;
  /** The first, which for most targets is the only one. */
  readonly sheet: Sheet;
  readonly heights: Heights;

  constructor(
    readonly source: Source,
    readonly stored: readonly StoredSheet[],
    readonly desk: Desk,
    readonly setting: Setting,
    /** Hears of the samples that each step has read. */
    private readonly advance: (samples: number) => void,
  ) {
    ({ sheet: this.sheet, heights: this.heights } = stored[0]);
  }

  write(name: string, data: Uint8Array | string): void {
    const file = this.desk.create(name);
    file.append(data);
    file.close();
  }

  /** A step's results for some inputs, in order. Each may read its tile, and the samples just outside. */
  async *each<Input, Result>(
    { name }: Step<Input, Result>,
    inputs: readonly Input[],
    placeOf?: (input: Input) => Tile & { sheet?: number },
  ): AsyncGenerator<Awaited<Result>> {
    const places = inputs.map((input) => placeOf?.(input));
    const calls = places.map((place, index): StepCall => {
      const stored = place ? storedAround(this.stored[place.sheet ?? 0], place) : { ...this.stored[0], blocks: {} };
      return { name, stored, input: inputs[index] };
    });
    let index = 0;
    for await (const result of this.desk.spread(calls)) {
      const place = places[index++];
      this.advance(place ? place.width * place.height : 0);
      yield result as Awaited<Result>;
    }
  }

  async images(images: Image[]): Promise<void> {
    const strips = images.map(stripsOf);
    const encoded = this.each(stripStep, strips.flat(), ({ tile, sheet }) => ({ ...tile, sheet }));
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

  /** Writes the boulder models, if there are any. `world` takes those of a simulator's world. */
  async boulders(format: BoulderFormat, world?: RevisableFile): Promise<void> {
    const job = { format, sheet: this.sheet, zeroM: this.heights.zeroM };
    const plan = planBoulders(this.source, job, {
      write: (name, bytes) => this.write(name, bytes),
      counted: (count) => {
        this.boulderCount = count;
      },
    });
    if (plan.costNs === 0) return;
    const parts = Array.from({ length: plan.partCount }, (_, part) => ({ job, part }));
    await plan.write(this.each(boulderStep, parts), (name) => world ?? this.desk.create(name));
  }
}
