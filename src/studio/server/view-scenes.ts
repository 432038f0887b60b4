/** The threads that make the 3D view's tiles, and the routes that ask them. */
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Hono } from 'hono';
import type { TaskInput, TaskName, TaskResult } from '../../commands/tasks.ts';
import { Pool } from '../../commands/tasks.ts';
import type { Draft } from '../../commands/view/draft.ts';
import type { SceneHandle } from '../../commands/view/tasks.ts';
import { Latest } from '../../core/cache.ts';
import { refuse } from '../../core/input/errors.ts';
import { group, integer, list, number, oneOf, text } from '../../core/input/fields.ts';
import type { InputFile } from '../../core/input/files.ts';
import { holds, type Layout, TILE_CELLS } from '../../outputs/view/layout.ts';
import { diskFile } from '../../runtime/disk.ts';
import type { OpenScene } from '../shared/view-messages.ts';
import { bodyOf, deny, sendBytes } from './faults.ts';

/** A browser keeps six connections to a server, and edits need one. */
const MOST_THREADS = 4;
const SCENES_KEPT = 8;
const MOST_NODES_A_REQUEST = 2 ** 18;
/** Work on an older scene may hold up a new one for this long, and then the threads are replaced. */
const STALE_MS = 2000;

const PACKED = 'application/vnd.msgpack';

const whole = integer({ min: 0 });
const tilesAsked = group('tiles', {
  id: text({}),
  cells: integer({ min: 16, max: TILE_CELLS }),
  keys: list(group('tile', { root: whole, level: whole, i: whole, j: whole }), { minItems: 1 }, ''),
});
const sceneAsked = group('scene', { id: text({}) });
const overlayAsked = group('overlay', {
  id: text({}),
  type: oneOf({ hazard: '', illumination: '' }, undefined, ''),
  x: number({}),
  y: number({}),
  spanM: number({ above: 0 }),
  from: text({}),
});
const sunAsked = group('sun', { id: text({}), x: number({}), y: number({}), time: text({}) });
const bytesAsked = group('bytes', { id: text({}), name: text({}), offset: whole, length: whole });

interface Scene {
  readonly handle: SceneHandle;
  readonly layout: Layout;
  /** Those that the engine read for it, by their names in the config. */
  readonly files: Map<string, InputFile>;
}

export class ViewScenes {
  readonly routes = new Hono()
    .post('/api/view/tiles', async (context) => {
      const { id, cells, keys } = await bodyOf(context, tilesAsked);
      const { handle, layout } = this.sceneOf(id);
      if (!Number.isInteger(Math.log2(cells))) refuse('cells', 'must be a power of two');
      if (keys.length * cells ** 2 > MOST_NODES_A_REQUEST) refuse('keys', 'too many for one request');
      if (!keys.every((key) => holds(layout, key))) refuse('keys', 'this view has no such tile');
      return sendBytes(context, await this.run('viewTiles', { handle, keys, cells }), PACKED);
    })
    .post('/api/view/prepare', async (context) => {
      const { handle } = this.sceneOf((await bodyOf(context, sceneAsked)).id);
      handle.prepared = await this.run('viewPrepare', handle);
      return context.json(null);
    })
    .post('/api/view/overlay', async (context) => {
      const { id, ...asked } = await bodyOf(context, overlayAsked);
      return sendBytes(context, await this.run('viewOverlay', { handle: this.sceneOf(id).handle, ...asked }), PACKED);
    })
    .post('/api/view/sun', async (context) => {
      const { id, ...asked } = await bodyOf(context, sunAsked);
      return context.json(await this.run('viewSun', { handle: this.sceneOf(id).handle, ...asked }));
    })
    .post('/api/view/file', async (context) => {
      const { id, name, offset, length } = await bodyOf(context, bytesAsked);
      const file = this.sceneOf(id).files.get(name) ?? deny(404, 'this view reads no such file');
      return sendBytes(context, file.read(offset, length), 'application/octet-stream');
    });

  private readonly lanes: number;
  private readonly scenes = new Latest<string, Scene>(SCENES_KEPT);
  private workers: { pool: Promise<Pool>; controller: AbortController; ended: Promise<unknown> } | undefined;
  private readonly running = new Set<{ isStale: boolean }>();
  private isClosed = false;

  constructor(threads: number) {
    this.lanes = Math.min(MOST_THREADS, threads || availableParallelism());
  }

  /** A scene that is shown `aside` from the main one does not take its place. */
  async open(draft: Draft, isAside = false): Promise<OpenScene> {
    const older = isAside ? [] : [...this.running];
    const replaceIfStuck = () => {
      const stuck = older.filter((task) => this.running.has(task));
      for (const task of stuck) task.isStale = true;
      if (stuck.length > 0) void this.stop();
    };
    setTimeout(replaceIfStuck, STALE_MS).unref();
    const handle = { id: randomUUID(), draft };
    const { outline, paths, needsPreparing } = await this.run('viewOutline', handle);
    const files = new Map(Array.from(paths, ([name, path]) => [name, diskFile(path)]));
    this.scenes.set(handle.id, { handle, layout: outline.layout, files });
    const fileSizes = Object.fromEntries(Array.from(files, ([name, { size }]) => [name, size]));
    return { id: handle.id, outline, needsPreparing: needsPreparing && !isAside, lanes: this.lanes, fileSizes };
  }

  private sceneOf(id: string): Scene {
    return this.scenes.get(id) ?? deny(404, 'this view has been closed; reload the page');
  }

  async run<Name extends TaskName>(name: Name, input: TaskInput<Name>): Promise<TaskResult<Name>> {
    const task = { isStale: false };
    this.running.add(task);
    try {
      while (!task.isStale && !this.isClosed) {
        const { pool, controller } = this.start();
        try {
          return await (await pool).run(name, input);
        } catch (error) {
          if (!controller.signal.aborted) throw error;
        }
      }
      return deny(409, 'a newer view has taken the place of this one');
    } finally {
      this.running.delete(task);
    }
  }

  private start() {
    if (this.workers) return this.workers;
    const controller = new AbortController();
    const { signal } = controller;
    const stopped = once(signal, 'abort');
    let ended: Promise<unknown> = stopped;
    const pool = new Promise<Pool>((resolve, reject) => {
      const hold = (started: Pool) => {
        resolve(started);
        return stopped;
      };
      ended = Pool.with({ threads: this.lanes, signal, longTasks: true }, hold).catch(reject);
    });
    this.workers = { pool, controller, ended };
    return this.workers;
  }

  private async stop(): Promise<void> {
    const { workers } = this;
    this.workers = undefined;
    workers?.controller.abort();
    await workers?.ended;
  }

  readonly close = (): Promise<void> => {
    this.isClosed = true;
    return this.stop();
  };
}
