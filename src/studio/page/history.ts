import { computed, signal } from '@preact/signals';

export interface Step {
  undo(): void;
  redo(): void;
  /** Steps in quick succession with the same gesture become one. */
  gesture?: string;
  /** The memory that it holds, where that is much. */
  bytes?: number;
}

const MOST_STEPS = 500;
const MOST_BYTES = 2 ** 29;
const GESTURE_MS = 1500;

export class History {
  private readonly past = signal<Step[]>([]);
  private readonly future = signal<Step[]>([]);
  private lastMs = 0;
  readonly canUndo = computed(() => this.past.value.length > 0);
  readonly canRedo = computed(() => this.future.value.length > 0);

  /** Records a step that has just been done. */
  add(step: Step): void {
    const past = this.past.peek().slice(1 - MOST_STEPS);
    const isContinued = step.gesture && step.gesture === past.at(-1)?.gesture && Date.now() - this.lastMs < GESTURE_MS;
    past.push(isContinued ? { ...step, undo: (past.pop() as Step).undo } : step);
    while (past.length > 1 && past.reduce((sum, { bytes = 0 }) => sum + bytes, 0) > MOST_BYTES) past.shift();
    this.past.value = past;
    this.future.value = [];
    this.lastMs = Date.now();
  }

  readonly undo = (): void => this.move(this.past, this.future)?.undo();
  readonly redo = (): void => this.move(this.future, this.past)?.redo();

  private move(from: typeof this.past, to: typeof this.past): Step | undefined {
    const step = from.value.at(-1);
    if (!step) return undefined;
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, step];
    this.lastMs = 0;
    return step;
  }
}
