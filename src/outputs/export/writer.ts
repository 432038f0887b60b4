/** What a target writes with, once the ground is on disk. */
import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Pool, TaskInput, TaskName, TaskResult } from '../../commands/tasks.ts';
import type { RevisableFile } from '../../core/input/files.ts';
import { onFile } from '../../runtime/disk.ts';
import type { PendingFolder } from '../../runtime/folders.ts';
import { writingWithin } from '../../runtime/staging.ts';
import { type BoulderJob, planBoulders } from './boulders.ts';
import type { Heights, Image } from './images.ts';
import { type Pair, wholeOf } from './sheet.ts';
import type { Source, SourceHandle } from './source.ts';
import { type Spool, SpoolReader } from './spool.ts';

export interface Evaluated {
  readonly handle: SourceHandle;
  readonly source: Source;
  readonly spools: readonly Spool[];
  readonly heights: Heights;
}

export class Writer {
  boulderCount = 0;

  constructor(
    readonly ground: Evaluated,
    private readonly folder: PendingFolder,
    private readonly pool: Pool,
    /** Hears of each share of the writing that is done. */
    private readonly advance: (share: number) => void,
  ) {}

  /** Where a file of the export goes. Its folder then exists. */
  path(name: string): string {
    const path = this.folder.path(name);
    onFile(path, () => mkdirSync(dirname(path), { recursive: true }));
    return path;
  }

  write(name: string, data: Uint8Array | string): void {
    this.path(name);
    this.folder.write(name, data);
  }

  /** Runs work with a way to stream files. */
  streaming<Result>(work: (create: (name: string) => RevisableFile) => Promise<Result>): Promise<Result> {
    return writingWithin((create) => work((name) => create(this.folder.path(name))));
  }

  /** The results of tasks, in order. Together they are `share` of the writing. */
  async *each<Name extends TaskName>(
    name: Name,
    inputs: TaskInput<Name>[],
    share: number,
  ): AsyncGenerator<TaskResult<Name>> {
    for await (const result of this.pool.inOrder(name, inputs.length, (index) => inputs[index])) {
      yield result as TaskResult<Name>;
      this.advance(share / inputs.length);
    }
  }

  async images(images: Image[], share = 1): Promise<void> {
    const { spools, heights } = this.ground;
    const inputs = images.map((image) => ({
      path: this.folder.path(image.name),
      image,
      spool: spools[image.sheet ?? 0],
      heights,
    }));
    let done = 0;
    for await (const _ of this.each('exportImage', inputs, share)) this.folder.sync(images[done++].name);
  }

  /** An 8-bit image of the whole sheet for each layer. */
  get masks(): Image[] {
    const tile = wholeOf(this.ground.spools[0].sheet);
    return this.ground.source.layers.map(({ name }, layer) => ({
      kind: 'mask',
      name: `masks/${name}.png`,
      tile,
      layer,
    }));
  }

  /** Gives the height of the sample nearest a place, in metres east and north of the origin. */
  heightSampler(): (place: Pair) => number {
    const [spool] = this.ground.spools;
    const { cornerM, spacingM } = spool.sheet;
    const reader = new SpoolReader(spool);
    return (place) => {
      const [column, row] = cornerM.map((offsetM, axis) => Math.round(Math.abs(place[axis] - offsetM) / spacingM));
      return reader.heights({ column, row, width: 1, height: 1 }, this.ground.heights.voidM)[0];
    };
  }

  get originHeightM(): number {
    return this.heightSampler()([0, 0]);
  }

  /** Writes the boulder models, if there are any. `world` takes those of an SDF. */
  async boulders(job: Omit<BoulderJob, 'sheet'>, world?: RevisableFile): Promise<void> {
    const { source, handle, spools } = this.ground;
    const whole = { ...job, sheet: spools[0].sheet };
    const plan = planBoulders(source, whole, {
      write: (name, bytes) => this.write(name, bytes),
      counted: (count) => {
        this.boulderCount = count;
      },
    });
    if (plan.costNs === 0) return;
    const parts = this.pool.inOrder('exportBoulders', plan.partCount, (part) => ({ source: handle, job: whole, part }));
    await this.streaming((create) => plan.write(parts, (name) => world ?? create(name)));
  }
}
