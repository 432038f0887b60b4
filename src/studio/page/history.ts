import { batch, computed, signal } from '@preact/signals';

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
  private gathered: Step[] | undefined;
  private isHeld = false;
  readonly canUndo = computed(() => this.past.value.length > 0);
  readonly canRedo = computed(() => this.future.value.length > 0);

  /** Records a step that has just been done. */
  add(step: Step): void {
    if (this.gathered) {
      this.gathered.push(step);
      return;
    }
    const past = this.past.peek().slice(1 - MOST_STEPS);
    const isContinued = step.gesture && step.gesture === past.at(-1)?.gesture && Date.now() - this.lastMs < GESTURE_MS;
    past.push(isContinued ? { ...step, undo: (past.pop() as Step).undo } : step);
    while (past.length > 1 && past.reduce((sum, { bytes = 0 }) => sum + bytes, 0) > MOST_BYTES) past.shift();
    this.past.value = past;
    this.future.value = [];
    this.lastMs = Date.now();
  }

  /** All the steps that `work` adds become one. */
  together(work: () => void, gesture?: string): void {
    const steps: Step[] = [];
    this.gathered = steps;
    try {
      batch(work);
    } finally {
      this.gathered = undefined;
    }
    if (steps.length === 0) return;
    const each = (list: Step[], act: 'undo' | 'redo') => () =>
      batch(() => {
        for (const step of list) step[act]();
      });
    const bytes = steps.reduce((sum, { bytes = 0 }) => sum + bytes, 0);
    this.add({ undo: each(steps.toReversed(), 'undo'), redo: each(steps, 'redo'), gesture, bytes });
  }

  /** Stops undo and redo while a step is half done. It returns what lets them go again. */
  hold(): () => void {
    this.isHeld = true;
    return () => {
      this.isHeld = false;
    };
  }

  readonly undo = (): void => this.move(this.past, this.future)?.undo();
  readonly redo = (): void => this.move(this.future, this.past)?.redo();

  private move(from: typeof this.past, to: typeof this.past): Step | undefined {
    const step = from.value.at(-1);
    if (!step || this.isHeld) return undefined;
    from.value = from.value.slice(0, -1);
    to.value = [...to.value, step];
    this.lastMs = 0;
    return step;
  }
}
