import { computed, type ReadonlySignal, signal } from '@preact/signals';
import { JsonDocument } from '../../../core/input/document.ts';
import { type FieldPath, InputError } from '../../../core/input/errors.ts';
import type { Schema } from '../../../core/input/fields.ts';
import { type Legend, legendSchema, parseLegend } from '../../../painting/settings/legend.ts';
import { type Manifest, manifestSchema, parseManifest } from '../../../painting/settings/manifest.ts';
import {
  MATCH_DISTANCE,
  type OverlayLegend,
  overlayLegendSchema,
  parseOverlayLegend,
} from '../../../painting/settings/overlay-legend.ts';
import type { Fault } from '../../shared/messages.ts';
import type { SheetName, WorldState } from '../../shared/world-messages.ts';
import { api, Refusal, refusalOf } from '../api.ts';
import { Draft } from '../draft.ts';
import { faultsIn } from '../faults.ts';
import { History } from '../history.ts';
import { runJob } from '../job.ts';
import { ask } from '../ui/dialog.tsx';
import { say } from '../ui/status.tsx';
import { refuseMistyped } from '../ui/typing.ts';
import { Camera } from './map/camera.ts';
import { Sheet } from './sheet/sheet.ts';

/** Entries as they are typed: with no defaults filled in, and perhaps not valid. */
export type TypedClass = Partial<Legend['classes'][number]> & { name: string };
export type TypedMark = Partial<OverlayLegend['marks'][number]> & { name: string; rgb: number[] };

interface Checked<Value> {
  /** The last that was valid. */
  value: Value;
  faults: Fault[];
}

function checked<Value>(
  draft: Draft,
  schema: Schema,
  parse: (value: unknown) => Value,
): ReadonlySignal<Checked<Value>> {
  let last: Value | undefined;
  return computed(() => {
    try {
      last = parse(draft.value.value);
      return { value: last, faults: [] };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      last ??= parse(new JsonDocument('', draft.savedText.peek()).value);
      return { value: last, faults: faultsIn(schema, draft.value.value, error) };
    }
  });
}

/** The painted world on screen. */
export class World {
  readonly manifest: Draft;
  readonly legend: Draft;
  readonly overlayLegend: Draft | null;
  /** One for all the flat maps, so that a place stays put from tab to tab. */
  readonly camera: Camera;
  /** What the server last refused, and of which version. */
  readonly refusal = signal<{ fault: Fault; version: string } | null>(null);
  private readonly checkedManifest: ReadonlySignal<Checked<Manifest>>;
  private readonly checkedLegend: ReadonlySignal<Checked<Legend>>;

  private constructor(
    readonly history: History,
    readonly sheets: Record<SheetName, Sheet>,
    state: WorldState,
  ) {
    this.manifest = new Draft('world/manifest', history, state.manifest);
    this.legend = new Draft('world/legend', history, state.legend);
    this.overlayLegend = state.overlayLegend && new Draft('world/overlay-legend', history, state.overlayLegend);
    this.checkedManifest = checked(this.manifest, manifestSchema, parseManifest);
    this.camera = new Camera(state.width, state.height, () => this.settings.planet.shape === 'flat');
    this.checkedLegend = checked(this.legend, legendSchema, (value) => parseLegend(value, this.settings.planet));
  }

  static async open(): Promise<World> {
    const [state, history] = [await api<WorldState>('POST', 'world/open'), new History()];
    const [painting, overlay] = await Promise.all([
      Sheet.open('painting', state, history),
      Sheet.open('overlay', state, history),
    ]);
    return new World(history, { painting, overlay }, state);
  }

  private get drafts(): Draft[] {
    return [this.manifest, this.legend, this.overlayLegend ?? []].flat();
  }

  /** The last valid manifest. */
  get settings(): Manifest {
    return this.checkedManifest.value.value;
  }

  get pixelM(): number {
    return (1000 * this.settings.planet.circumference_km) / this.sheets.painting.pixels.width;
  }

  get classes(): TypedClass[] {
    return (this.legend.value.value as Legend).classes;
  }

  get marks(): TypedMark[] {
    return (this.overlayLegend?.value.value as OverlayLegend | undefined)?.marks ?? [];
  }

  get matchDistance(): number {
    return (this.overlayLegend?.value.value as Partial<OverlayLegend> | undefined)?.match_distance ?? MATCH_DISTANCE;
  }

  /** Changes whenever a pixel does. */
  get pixelVersion(): string {
    return `${this.sheets.painting.fingerprint} ${this.sheets.overlay.fingerprint}`;
  }

  /** Changes whenever anything does. */
  get version(): string {
    return [this.pixelVersion, ...this.drafts.map(({ text }) => text)].join();
  }

  readonly typingFaults = computed(() => {
    const [legend, marks] = [this.checkedLegend.value, this.overlayLegend?.value.value];
    const faults = [...this.checkedManifest.value.faults, ...legend.faults];
    try {
      if (marks && legend.faults.length === 0) parseOverlayLegend(marks, legend.value);
      return [...faults, ...(marks ? faultsIn(overlayLegendSchema, marks) : [])];
    } catch (error) {
      return [...faults, ...faultsIn(overlayLegendSchema, marks, error as InputError)];
    }
  });

  get faults(): Fault[] {
    const refusal = this.refusal.value;
    return [...this.typingFaults.value, ...(refusal?.version === this.version ? [refusal.fault] : [])];
  }

  /** What is wrong with a field, or with anything inside it. The three files share no first key. */
  faultAt(path: FieldPath): string | undefined {
    return this.faults.find((fault) => path.every((key, index) => fault.path?.[index] === key))?.reason;
  }

  get unsaved(): string[] {
    return [...Object.values(this.sheets), ...this.drafts]
      .filter((part) => part.isUnsaved.value)
      .map(({ name }) => name);
  }

  async sent(): Promise<void> {
    await Promise.all([...Object.values(this.sheets), ...this.drafts].map((part) => part.sent()));
  }

  /** Resolves once the server has all that is on screen; rejects if any of it is not valid. */
  async ready(): Promise<void> {
    const [fault] = this.typingFaults.peek();
    if (fault) throw new Refusal(422, fault);
    await this.sent();
  }

  /** Runs a job on what is on screen. It gives undefined if the job is cancelled. */
  async run<Result>(route: string, body?: object): Promise<Result | undefined> {
    refuseMistyped();
    await this.ready();
    const { status, result, fault } = await runJob<Result>(`world/${route}`, body);
    if (fault) throw new Refusal(422, fault);
    return status === 'done' ? result : undefined;
  }

  readonly save = async (): Promise<void> => {
    refuseMistyped();
    if (this.unsaved.length > 0) await this.saveFiles(false);
  };

  readonly revert = async (): Promise<void> => {
    // A stroke that is still on its way would come back.
    await this.sent();
    await api('POST', 'world/revert');
    location.reload();
  };

  private async saveFiles(overwrite: boolean): Promise<void> {
    await this.ready();
    say('Saving…');
    try {
      const { files, state } = await api<{ files: string[]; state: WorldState }>('POST', 'world/save', { overwrite });
      for (const sheet of Object.values(this.sheets)) sheet.savedFingerprint.value = state.saved[sheet.name];
      this.manifest.saved(state.manifest);
      this.legend.saved(state.legend);
      if (state.overlayLegend) this.overlayLegend?.saved(state.overlayLegend);
      say(files.length > 0 ? `Saved ${files.join(', ')}` : 'It was saved already');
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.status !== 409) throw refusalOf(`Not saved. ${error.message}`);
      say('Nothing was saved');
      const choice =
        'Loading drops your changes to that alone. A painting is never overwritten: yours goes to a new file.';
      const answer = await ask('Changed on disk', `${error.message} ${choice}`, ['Load from disk', 'Save mine']);
      if (answer === 'Save mine') await this.saveFiles(true);
      if (answer === 'Load from disk') await api('POST', 'world/take-from-disk').then(() => location.reload());
    }
  }
}
