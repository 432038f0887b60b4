/**
 * V8 counts new arrays against the limit of a heap that is only some 20 MB, so it collects every thread's whole heap
 * several times a second, and throws away compiled closures each time. Letting heaps grow fourfold, which is V8's own
 * most, saves a tenth of a long job's time. The setting is the whole process's, so only the command makes it.
 */
const GROWTH_PERCENT = 300;
/** A thread that starts under other flags cannot use compiled code from disk, so this waits until all are at work. */
const DELAY_MS = 1500;

const setGrowth = (percent: number) =>
  process.getBuiltinModule('node:v8').setFlagsFromString(`--heap-growing-percent=${percent}`);

export class HeapGrowth {
  private readonly startMs = performance.now();
  private isRaised = false;

  /** Call it when some of a job's work has been done. */
  raise(): void {
    if (this.isRaised || performance.now() - this.startMs < DELAY_MS) return;
    this.isRaised = true;
    setGrowth(GROWTH_PERCENT);
  }

  restore(): void {
    if (this.isRaised) setGrowth(0);
  }
}
