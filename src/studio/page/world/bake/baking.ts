import { computed, effect, signal, untracked } from '@preact/signals';
import { formatSeconds } from '../../../../core/input/figures.ts';
import type { JobState } from '../../../shared/messages.ts';
import type { BakeDetail, BakeResult, BakeSummary } from '../../../shared/world-messages.ts';
import { api, Refusal } from '../../api.ts';
import { isJobRunning, job } from '../../job.ts';
import { say, sayFault } from '../../ui/status.tsx';
import type { World } from '../world.ts';

export const VIEWS = { map: 'Maps', ground: '3D' };

type BakeJob = JobState<BakeResult, BakeDetail>;

/** The bakes on disk, those on show, and the one under way. */
export class Baking {
  readonly regions = signal('');
  /** Why the last one did not start or finish, and at which field. */
  readonly refusal = signal<{ field?: 'regions'; reason: string } | null>(null);
  /** Newest first. */
  readonly bakes = signal<BakeSummary[]>([]);
  /** The names of those that were cancelled, which nothing can open. */
  readonly partials = signal<string[]>([]);
  readonly chosenName = signal<string | null>(null);
  readonly comparedName = signal<string | null>(null);
  readonly mapName = signal('preview');
  readonly view = signal<keyof typeof VIEWS>('map');
  readonly running = computed(() => (isJobRunning.value && job.value?.kind === 'bake' ? (job.value as BakeJob) : null));

  constructor(private readonly world: World) {
    let wasRunning = false;
    // Watched and not awaited, since a bake may have been started before the page was loaded.
    effect(() => {
      const isRunning = this.running.value !== null;
      if (wasRunning && !isRunning) untracked(() => this.ended(job.value as BakeJob | null).catch(sayFault));
      wasRunning = isRunning;
    });
  }

  get chosen(): BakeSummary | undefined {
    return this.bakes.value.find(({ name }) => name === this.chosenName.value) ?? this.bakes.value[0];
  }

  get compared(): BakeSummary | undefined {
    return this.bakes.value.find(({ name }) => name === this.comparedName.value && name !== this.chosen?.name);
  }

  get mapNames(): string[] {
    return this.chosen?.maps.map(({ name }) => name) ?? [];
  }

  async list(): Promise<void> {
    this.bakes.value = await api<BakeSummary[]>('GET', 'world/bakes');
    this.partials.value = await api<string[]>('GET', 'world/partials');
  }

  async start(draft: boolean): Promise<void> {
    this.refusal.value = null;
    this.view.value = 'map';
    const ids = this.regions.value.split(/[\s,]+/).filter(Boolean);
    if (!ids.every((id) => /^\d+$/.test(id))) {
      this.refusal.value = { field: 'regions', reason: 'list ids from the regions map, such as 11, 13' };
      return;
    }
    try {
      await this.world.run('bakes', {
        regions: ids.map(Number),
        draft,
      });
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const { path: [field] = [], reason, message } = error.fault;
      this.refusal.value = field === 'regions' ? { field, reason } : { reason: message };
    }
  }

  private async ended(ended: BakeJob | null): Promise<void> {
    if (ended?.fault) return sayFault(ended.fault.message);
    if (!ended?.result) return say('The bake was stopped before it began');
    const { name, status, landed } = ended.result;
    await this.list();
    if (status === 'cancelled')
      return say(`Stopped. ${name} keeps ${landed > 0 ? 'the eroded heights' : 'the settings'}`);
    this.chosenName.value = name;
    if (status === 'clipped')
      sayFault(`${name} does not fit elevation_range_m, so its 16-bit heights are in planet_height_wide.png`);
    else say(`Baked ${name} in ${formatSeconds(ended.seconds)}`);
  }
}
