import { signal } from '@preact/signals';
import type { SolvedGlobe } from '../../../shared/globe-messages.ts';
import { Refusal } from '../../api.ts';
import { job } from '../../job.ts';
import type { Camera } from '../map/camera.ts';
import type { World } from '../world.ts';
import { Orbit } from './orbit.ts';

export const SHAPES = { globe: 'Globe', map: 'Map' };

/** The globe last solved, and how it is shown. */
export class Globe {
  readonly last = signal<(SolvedGlobe & { version: string }) | null>(null);
  /** The version last asked for, and why it was refused if it was. It is not asked for again unbidden. */
  readonly tried = signal<{ version: string; refusal?: string } | null>(null);
  readonly shape = signal<keyof typeof SHAPES>('globe');
  readonly layerName = signal('satellite');
  readonly showsOverlay = signal(false);
  readonly orbit: Orbit;

  constructor(private readonly world: World) {
    this.orbit = new Orbit(world.camera);
  }

  /** The last, or until there is one, the rough globe that the job tells of. */
  get shown(): SolvedGlobe | undefined {
    return this.last.value ?? (job.value?.kind === 'globe' ? (job.value.detail as SolvedGlobe) : undefined);
  }

  get camera(): Camera {
    return this.shape.value === 'globe' ? this.orbit.camera : this.world.camera;
  }

  get isStale(): boolean {
    return this.last.value?.version !== this.world.version;
  }

  readonly solve = async (): Promise<void> => {
    const { version } = this.world;
    this.tried.value = { version };
    try {
      const solved = await this.world.run<SolvedGlobe>('globe');
      if (solved) this.last.value = { ...solved, version };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.tried.value = { version, refusal: error.message };
    }
  };
}
