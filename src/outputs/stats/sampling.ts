import { mix, uniform } from '../../core/math/hash.ts';

/**
 * At most `most` of the indices below `count`: one from each of that many equal runs, at a place that is random but
 * the same every time. `weight` is how many each stands for.
 */
export function stratified(count: number, most: number): { indices: number[]; weight: number } {
  const taken = Math.min(count, most);
  const weight = count / taken;
  const indices = Array.from({ length: taken }, (_, run) => {
    const [first, end] = [Math.floor(run * weight), Math.floor((run + 1) * weight)];
    return first + Math.floor(uniform(mix(1, run)) * (end - first));
  });
  return { indices, weight };
}

/** For reports, which need no more. */
export const rounded = (value: number): number => Number(value.toPrecision(6));
