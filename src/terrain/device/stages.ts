import type { Pass } from '../../core/kernels/device/program.ts';
import type { Words } from '../../core/kernels/device/words.ts';
import { STAGE_SIDE, type Stages } from '../../core/kernels/stencil/device.ts';

/** Passes that layers need run ahead of them. Batches that ask for the same ones in the same order share each. */
export class StageList {
  /** By turn within a batch, and then by shader. */
  private readonly turns: Map<string, number[][]>[] = [];

  constructor(
    private readonly words: Words,
    private readonly reserve: (count: number) => number,
  ) {}

  forBatch(): Stages {
    let turn = 0;
    const add: Stages['add'] = (source, width, height, job) => {
      this.turns[turn] ??= new Map();
      const shaders = this.turns[turn++];
      shaders.set(source, [...(shaders.get(source) ?? []), [width, height, ...job]]);
    };
    return { words: this.words, reserve: this.reserve, add };
  }

  passes(): Pass[] {
    return this.turns.flatMap((shaders) =>
      [...shaders].map(([source, jobs]): Pass => {
        const groupsAlong = (axis: number) => Math.ceil(Math.max(...jobs.map((job) => job[axis])) / STAGE_SIDE);
        return {
          source,
          jobs: this.words.putInts(jobs.flat()),
          workgroups: [groupsAlong(0), groupsAlong(1), jobs.length],
        };
      }),
    );
  }
}
