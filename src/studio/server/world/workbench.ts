import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { type LiveWorld, reduced } from '../../../commands/painted/live-world.ts';
import { Pool } from '../../../commands/tasks.ts';
import { InputError } from '../../../core/input/errors.ts';
import { png } from '../../../formats/png.ts';
import type { WorldMap } from '../../../painting/maps/image.ts';
import type { Plan } from '../../../painting/plan/planner.ts';
import type { ShownMap } from '../../shared/world-messages.ts';
import { deny } from '../faults.ts';
import type { OpenWorld } from './open-world.ts';

/** A painting of so many pixels is eroded in a few tenths of a second. */
const ROUGH_PX = 260 * 130;

/** An open world, the threads that plan it, and the maps last drawn of it. */
export class Workbench {
  private readonly closing = new AbortController();
  private readonly maps = new Map<string, WorldMap>();
  private lastTurn: Promise<unknown> = Promise.resolve();
  private planning: Promise<Pool> | undefined;
  private roughing: Promise<Pool> | undefined;
  private readonly stopped: Promise<unknown>[] = [];

  constructor(public world: OpenWorld) {}

  /** Other threads read the sheets where they lie, so all that reads or paints them takes turns. */
  inTurn<Result>(work: (world: OpenWorld) => Result | Promise<Result>): Promise<Result> {
    const turn = this.lastTurn.then(() => work(this.world));
    this.lastTurn = turn.catch(() => {});
    return turn;
  }

  /** One thread, which lasts as long as the world is open. */
  private thread(): Promise<Pool> {
    const { signal } = this.closing;
    return new Promise((resolve, reject) => {
      const hold = async (pool: Pool) => {
        resolve(pool);
        if (!signal.aborted) await once(signal, 'abort');
      };
      this.stopped.push(Pool.with({ threads: 1, longTasks: true, signal }, hold).catch(reject));
    });
  }

  get pool(): Promise<Pool> {
    this.planning ??= this.thread();
    return this.planning;
  }

  /**
   * Runs a task on a small copy of the world, on a thread that waits for no plan of all of it. It gives nothing if that
   * is refused, since an island or a summit may be too small for the copy alone.
   */
  async roughly<Result>(task: (pool: Pool, world: LiveWorld) => Promise<Result>): Promise<Result | undefined> {
    this.roughing ??= this.thread();
    const world = await this.inTurn((open) => reduced(open.live().world, ROUGH_PX));
    return task(await this.roughing, world).catch((error) =>
      error instanceof InputError ? undefined : Promise.reject(error),
    );
  }

  /** Runs a task on the world as it is on screen. Strokes wait only until its pixels have been read. */
  async onScreen<Result>(task: (pool: Pool, world: LiveWorld) => Promise<Result>, recolour?: (word: number) => number) {
    const { running } = await this.inTurn(async (open) => {
      const [pool, { world, locating }] = [await this.pool, open.live(recolour)];
      const reading = locating(() => pool.run('liveRead', world));
      // Queued at once, so that no task on other pixels comes between the two.
      const running = locating(() => task(pool, world));
      running.catch(() => {});
      await reading;
      return { running };
    });
    return running;
  }

  plan(recolour?: (word: number) => number): Promise<Plan> {
    return this.onScreen((pool, world) => pool.run('livePlan', world), recolour);
  }

  /** Keeps a map, in place of the last of its group and name, to be encoded only if the page asks for it. */
  show(group: string, name: string, map: WorldMap): ShownMap {
    this.maps.set(`${group}-${name}`, map);
    return { name, key: map.key, url: `/api/world/maps/${group}-${name}?${randomUUID()}` };
  }

  png(id: string): Buffer {
    const map = this.maps.get(id) ?? deny(404, 'there is no such map');
    return png(map, 'rgb', map.rgb);
  }

  async close(): Promise<void> {
    this.closing.abort();
    await Promise.all(this.stopped);
  }
}
