import { threadScratch } from '../kernels/memory.ts';

/**
 * As `**`, with the same digits everywhere. From Node 24 on, `**` is the system's own and differs in the last digit;
 * squares, square roots, whole powers of 2 and the functions of `Math` do not.
 */
export const power = (base: number, exponent: number): number => threadScratch().kernels.raise(base, exponent);
