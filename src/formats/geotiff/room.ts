import { KernelMemory, threadScratch } from '../../core/kernels/memory.ts';

/** Expands a block to at most `limit` bytes. On corrupt data it throws or comes up short. */
export type Decompress = (bytes: Uint8Array, limit: number) => Uint8Array;

const SHARED_LIMIT_BYTES = 32 * 2 ** 20;
const ALIGNMENT_BYTES = 4096;

/** Runs `work` in kernel memory that can hold `bytes`. A large job gets its own, as the thread's is never given back. */
export function withRoom<Result>(bytes: number, work: (memory: KernelMemory) => Result): Result {
  const memory = bytes > SHARED_LIMIT_BYTES ? new KernelMemory(bytes + ALIGNMENT_BYTES) : threadScratch();
  return memory.scoped(() => work(memory));
}

export function copyInto(memory: KernelMemory, bytes: Uint8Array): Uint8Array {
  const copy = memory.array(Uint8Array, bytes.length);
  copy.set(bytes);
  return copy;
}
