import { clamp, lerp } from '../../../core/math/curves.ts';

/** A costly function over a range, worked out at even steps as they are needed and straight between them. */
export function tabulated(measure: (value: number) => number, [low, high]: readonly [number, number], steps: number) {
  const known = new Float64Array(steps + 2).fill(Number.NaN);
  const atStep = (step: number) => {
    if (Number.isNaN(known[step])) known[step] = measure(lerp(low, high, step / steps));
    return known[step];
  };
  return (value: number): number => {
    const place = high > low ? clamp((value - low) / (high - low), 0, 1) * steps : 0;
    const step = Math.floor(place);
    return place === step ? atStep(step) : lerp(atStep(step), atStep(step + 1), place - step);
  };
}
