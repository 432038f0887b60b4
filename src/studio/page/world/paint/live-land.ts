import { decode } from '@msgpack/msgpack';
import { signal } from '@preact/signals';
import type { LiveLand as Land } from '../../../../commands/painted/live.ts';
import { Refusal, request } from '../../api.ts';
import type { World } from '../world.ts';

/** The window is then wide enough for the canvas to share it. */
const ROOM_PX = 1200;

/** The eroded land of what is on screen. One solve runs at a time, and the next is of the latest stroke. */
export class LiveLand {
  readonly isShown = signal(innerWidth >= ROOM_PX);
  /** The last good land stays while a later version is refused. */
  readonly last = signal<{ version: string; land?: Land; problem?: string } | null>(null);
  private isBusy = false;

  constructor(private readonly world: World) {}

  get isStale(): boolean {
    return this.last.value?.version !== this.world.version;
  }

  async follow(): Promise<void> {
    if (this.isBusy) return;
    this.isBusy = true;
    try {
      while (this.isShown.value && this.isStale) await this.solve();
    } finally {
      this.isBusy = false;
    }
  }

  private async solve(): Promise<void> {
    const { version } = this.world;
    try {
      await this.world.ready();
      const land = decode(await (await request('POST', 'world/land')).arrayBuffer()) as Land;
      // Any typed array arrives as its bytes.
      this.last.value = { version, land: { ...land, topsM: new Float32Array(land.topsM.slice().buffer) } };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.last.value = { version, land: this.last.value?.land, problem: error.fault.reason };
      if (error.status === 422 && this.world.faults.length === 0 && error.fault.path)
        this.world.refusal.value = { fault: error.fault, version };
    }
  }
}
