import { signal } from '@preact/signals';
import type { OpenLand } from '../../../shared/view-messages.ts';
import { Refusal, request } from '../../api.ts';
import type { World } from '../world.ts';

/** The window is then wide enough for the canvas to share it. */
const ROOM_PX = 1200;
/** Land settles once the brush has rested this long. */
const REST_MS = 300;

/** The eroded land of what is on screen: rough at once, and then settled. One of each is solved at a time. */
export class LiveLand {
  readonly isShown = signal(innerWidth >= ROOM_PX);
  /** The last good land stays while a later version is refused. */
  readonly last = signal<{ version: string; land?: OpenLand; problem?: string } | null>(null);
  private readonly solving = new Set<'rough' | 'settled'>();
  private timer = 0;
  /** There is one while the land is in view. */
  private watching: AbortController | undefined;

  constructor(private readonly world: World) {}

  private get isStale(): boolean {
    return this.last.value?.version !== this.world.version;
  }

  get isSettled(): boolean {
    return !this.isStale && !!(this.last.value?.problem || this.last.value?.land?.isSettled);
  }

  readonly follow = (): void => {
    clearTimeout(this.timer);
    if (!this.watching || this.isSettled) return;
    if (this.isStale) void this.solve('rough');
    else this.timer = window.setTimeout(() => this.solve('settled'), REST_MS);
  };

  /** Follows the world until what it returns is called. The land is then forgotten, as the server will forget its scene. */
  readonly watch = () => {
    const watching = new AbortController();
    this.watching = watching;
    return () => {
      watching.abort();
      this.watching = undefined;
      clearTimeout(this.timer);
      this.last.value = null;
    };
  };

  private async solve(stage: 'rough' | 'settled'): Promise<void> {
    if (this.solving.has(stage)) return;
    const { world } = this;
    const [{ version }, signal] = [world, this.watching?.signal];
    const show = (land: OpenLand | undefined, problem?: string) => {
      // Rough land keeps up with a long stroke, a little behind it.
      if (!signal?.aborted && (stage === 'rough' || version === world.version))
        this.last.value = { version, land, problem };
    };
    this.solving.add(stage);
    try {
      await world.ready();
      show(await (await request('POST', 'view/land', { mayBeRough: stage === 'rough' }, signal)).json());
    } catch (error) {
      if (error instanceof Refusal) {
        show(this.last.value?.land, error.fault.reason);
        if (error.status === 422 && world.faults.length === 0 && error.fault.path)
          world.refusal.value = { fault: error.fault, version };
      } else if (!signal?.aborted) throw error;
    } finally {
      this.solving.delete(stage);
    }
    this.follow();
  }
}
