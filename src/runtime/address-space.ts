/** Room under a limit on virtual memory (`ulimit -v`), which clusters often set. Only Linux enforces one. */
import { readFileSync } from 'node:fs';
import { totalmem } from 'node:os';

function numberIn(file: string, pattern: RegExp): number | undefined {
  try {
    return Number(pattern.exec(readFileSync(`/proc/self/${file}`, 'latin1'))?.[1]) || undefined;
  } catch {
    // There is no /proc here.
    return undefined;
  }
}

export const ADDRESS_LIMIT_BYTES = numberIn('limits', /^Max address space\s+(\d+)/m) ?? Infinity;

/** What a worker reserves: its kernel memory, its heap and its compiled code. */
const WORKER_BYTES = 720e6;
/** For the caller's own arrays, and for sharp's library and threads. */
const SPARE_BYTES = 400e6;
/** By default V8 reserves 512 MB for each thread's code, of which Terrane fills under 10. */
export const WORKER_LIMITS = ADDRESS_LIMIT_BYTES < Infinity ? { codeRangeSizeMb: 32 } : {};

const freeAddressBytes = (): number =>
  ADDRESS_LIMIT_BYTES < Infinity
    ? ADDRESS_LIMIT_BYTES - 1024 * (numberIn('status', /^VmSize:\s+(\d+)/m) ?? 0)
    : Infinity;

/** How many more workers there is room for. A thread that cannot reserve its heap ends the whole process. */
export const fittingWorkers = (): number => Math.max(0, Math.floor((freeAddressBytes() - SPARE_BYTES) / WORKER_BYTES));

/** The least of the machine's memory, a container's, and what the limit leaves. */
export const usableBytes = (): number =>
  Math.min(totalmem(), process.constrainedMemory() || Infinity, freeAddressBytes());

/** How V8 refuses an array, and a WebAssembly memory. */
const NO_MEMORY = /allocation failed|could not allocate memory|unable to grow|out of memory/i;

export const isOutOfMemory = (error: unknown): boolean =>
  error instanceof Error && error.name === 'RangeError' && NO_MEMORY.test(error.message);
