import { computed, type Signal, signal } from '@preact/signals';
import { JsonDocument } from '../../core/input/document.ts';
import type { FieldPath } from '../../core/input/errors.ts';
import { setValue } from '../../core/input/json-patch.ts';
import type { DocumentState } from '../shared/messages.ts';
import { api, Refusal } from './api.ts';
import type { History } from './history.ts';
import { keepsMine, notSeen, Outbox } from './outbox.ts';
import { ask } from './ui/dialog.tsx';
import { refuseMistyped } from './ui/typing.ts';

/** A JSON file being edited as text. Each edit goes to the server's `documentRoutes`, and into the history. */
export class Draft {
  readonly name: string;
  readonly text: Signal<string>;
  readonly savedText: Signal<string>;
  readonly value = computed(() => new JsonDocument(this.name, this.text.value).value);
  readonly isUnsaved = computed(() => this.text.value !== this.savedText.value);
  private sentText: string;
  private adoptions = 0;
  /** Whether the server is to be asked even if nothing has changed here. */
  private isDoubted = false;
  private readonly outbox = new Outbox(() => this.send());

  constructor(
    private readonly route: string,
    private readonly history: History,
    { name, text, savedText }: DocumentState,
  ) {
    this.name = name;
    this.text = signal(text);
    this.savedText = signal(savedText);
    this.sentText = text;
  }

  static async open(route: string, history: History): Promise<Draft> {
    return new Draft(route, history, await api<DocumentState>('GET', route));
  }

  /** Edits in a row with the same `gesture`, such as the keys of one number, are undone as one. */
  edit(patch: (text: string) => string, gesture?: string): void {
    const before = this.text.value;
    const after = patch(before);
    if (after === before) return;
    const show = (text: string) => () => {
      this.text.value = text;
      this.outbox.post();
    };
    show(after)();
    this.history.add({ undo: show(before), redo: show(after), gesture: gesture && `${this.route} ${gesture}` });
  }

  /** `undefined` removes the field. */
  set(path: FieldPath, value: unknown): void {
    this.edit((text) => setValue(text, path, value), value === undefined ? undefined : path.join('.'));
  }

  /** Resolves once the server is known to hold this very text, whatever other tabs or a restart have done. */
  async sent(): Promise<void> {
    const { adoptions } = this;
    this.isDoubted = true;
    await this.outbox.flush();
    if (adoptions !== this.adoptions) throw notSeen(this.name);
  }

  private async send(): Promise<void> {
    const text = this.text.peek();
    if (text === this.sentText && !this.isDoubted) return;
    this.isDoubted = false;
    const put = (replaces?: string) =>
      api<string>('PUT', this.route, { text, replaces, savedText: this.savedText.peek() });
    try {
      this.savedText.value = await put(this.sentText);
    } catch (error) {
      // Whoever is waiting behind this must ask again.
      this.isDoubted = true;
      if (!(error instanceof Refusal) || error.status !== 409) throw error;
      if (!(await keepsMine(error.message))) return this.adopt(await api('GET', this.route));
      this.savedText.value = await put();
    }
    this.sentText = text;
  }

  readonly revert = async (): Promise<void> => this.adopt(await api('POST', `${this.route}/revert`));

  /** Takes the server's text in place of this one. */
  adopt({ text, savedText }: DocumentState): void {
    this.adoptions++;
    this.sentText = text;
    this.savedText.value = savedText;
    this.edit(() => text);
  }

  /** Takes what a save wrote, which is no step to undo. */
  saved({ text, savedText }: DocumentState): void {
    this.savedText.value = savedText;
    if (this.text.value === this.sentText) this.text.value = text;
    this.sentText = text;
  }

  /** Whether it was saved. If the file has changed on disk, it asks first. */
  async save(overwrite = false): Promise<boolean> {
    refuseMistyped();
    await this.sent();
    try {
      this.savedText.value = (await api<DocumentState>('POST', `${this.route}/save`, { overwrite })).savedText;
      return true;
    } catch (error) {
      if (!(error instanceof Refusal) || error.status !== 409) throw error;
      const answer = await ask('Changed on disk', error.message, ['Load from disk', 'Overwrite']);
      if (answer === 'Load from disk') await this.revert();
      return answer === 'Overwrite' && this.save(true);
    }
  }
}
