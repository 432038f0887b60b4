import { effect, signal } from '@preact/signals';
import type { Planned, ShownMap } from '../../../shared/world-messages.ts';
import { api, Refusal } from '../../api.ts';
import { sayFault } from '../../ui/status.tsx';
import type { World } from '../world.ts';

/** Gathers edits that come together, and is too short to feel like waiting. */
const PAUSE_MS = 60;

/** The last plan, and the map of it that is shown. Once there is a plan it follows the numbers as they are typed. */
export class Planning {
  readonly mapName = signal<string | null>(null);
  readonly last = signal<(Planned & { version: string; pixelVersion: string; seconds: number }) | null>(null);
  readonly isBusy = signal(false);
  private isAskedAgain = false;

  constructor(private readonly world: World) {
    effect(() => {
      const last = this.last.value;
      // Strokes make a plan start from nothing, so they wait to be asked for unless a map is on show.
      const follows = this.mapName.value !== null || last?.pixelVersion === world.pixelVersion;
      if (!last || !follows || last.version === world.version || world.faults.length > 0) return undefined;
      const timer = setTimeout(() => this.isBusy.value || this.plan().catch(sayFault), PAUSE_MS);
      return () => clearTimeout(timer);
    });
  }

  get isStale(): boolean {
    return this.last.value?.version !== this.world.version;
  }

  /** The one that is asked for, once it has been drawn. */
  get map(): ShownMap | null {
    const map = this.last.value?.map;
    return map?.name === this.mapName.value ? map : null;
  }

  readonly plan = async (): Promise<void> => {
    this.isAskedAgain = true;
    if (this.isBusy.value) return;
    this.isBusy.value = true;
    try {
      while (this.isAskedAgain) await this.planOnce();
    } finally {
      // No button stays pressed for a map that could not be drawn.
      if (!this.map) this.mapName.value = null;
      this.isBusy.value = false;
    }
  };

  private async planOnce(): Promise<void> {
    const { world } = this;
    const { version, pixelVersion } = world;
    const startMs = performance.now();
    this.isAskedAgain = false;
    await world.ready();
    try {
      const planned = await api<Planned>('POST', 'world/plan', { map: this.mapName.value });
      this.last.value = { ...planned, version, pixelVersion, seconds: (performance.now() - startMs) / 1000 };
    } catch (error) {
      if (!(error instanceof Refusal) || error.status !== 422) throw error;
      world.refusal.value = { fault: error.fault, version };
    }
  }

  /** Null goes back to painting. */
  show(name: string | null): void {
    this.mapName.value = name;
    if (name && (this.isStale || this.isBusy.value || !this.map)) this.plan().catch(sayFault);
  }
}
