import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { LiveWorld } from '../../../commands/painted/live.ts';
import { Pool } from '../../../commands/tasks.ts';
import { pngMeanwhile } from '../../../formats/png.ts';
import type { WorldMap } from '../../../painting/maps/image.ts';
import type { Plan } from '../../../painting/plan/planner.ts';
import type { ShownMap } from '../../shared/world-messages.ts';
import { deny } from '../faults.ts';
import type { OpenWorld } from './open-world.ts';

/** An open world, the thread that plans it, and the maps last drawn of it. */
export class Workbench {
  private readonly closing = new AbortController();
  private readonly maps = new Map<string, WorldMap>();
  private lastTurn: Promise<unknown> = Promise.resolve();
  private planning: Promise<Pool> | undefined;
  private stopped: Promise<unknown> | undefined;

  constructor(public world: OpenWorld) {}

  /** Other threads read the sheets where they lie, so all that reads or paints them takes turns. */
  inTurn<Result>(work: (world: OpenWorld) => Result | Promise<Result>): Promise<Result> {
    const turn = this.lastTurn.then(() => work(this.world));
    this.lastTurn = turn.catch(() => {});
    return turn;
  }

  /** One thread, which lasts as long as the world is open. */
  get pool(): Promise<Pool> {
    const { signal } = this.closing;
    this.planning ??= new Promise((resolve, reject) => {
      const hold = async (pool: Pool) => {
        resolve(pool);
        if (!signal.aborted) await once(signal, 'abort');
      };
      this.stopped = Pool.with({ threads: 1, longTasks: true, signal }, hold).catch(reject);
    });
    return this.planning;
  }

  /** Runs a task on the world as it is on screen, or with its overlay's words changed by `recolour`. */
  onScreen<Result>(task: (pool: Pool, world: LiveWorld) => Promise<Result>, recolour?: (word: number) => number) {
    return this.inTurn(async (world) => {
      const { settings, locating } = world.load();
      const { painting, overlay } = world.sheets;
      const live = {
        settings,
        heightmap: world.heightmap,
        painting: painting.picture('the painting'),
        overlay: overlay.pixels.isBlank ? null : overlay.picture('the overlay', recolour),
      };
      return locating(async () => task(await this.pool, live));
    });
  }

  plan(recolour?: (word: number) => number): Promise<Plan> {
    return this.onScreen((pool, world) => pool.run('livePlan', world), recolour);
  }

  /** Keeps a map, in place of the last of its group and name, to be encoded only if the page asks for it. */
  show(group: string, name: string, map: WorldMap): ShownMap {
    this.maps.set(`${group}-${name}`, map);
    return { name, key: map.key, url: `/api/world/maps/${group}-${name}?${randomUUID()}` };
  }

  png(id: string): Promise<Buffer> {
    const map = this.maps.get(id) ?? deny(404, 'there is no such map');
    return pngMeanwhile(map, 'rgb', map.rgb);
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.stopped;
  }
}
