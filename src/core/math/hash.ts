/** Counter-based randomness: every draw is a hash of what it is for, so nothing depends on the order of evaluation. */

const TWO_TO_32 = 2 ** 32;

/** Folds a 32-bit word into a hash, with the `lowbias32` mixer's constants (Wellons 2018). */
export function mix(hash: number, word: number): number {
  let h = (Math.imul(hash, 0x2c1b3c6d) + Math.imul(word, 0x9e3779b1) + 0x6a09e667) | 0;
  h = Math.imul(h ^ (h >>> 16), 0x7feb352d);
  h = Math.imul(h ^ (h >>> 15), 0x846ca68b);
  return h ^ (h >>> 16);
}

/** Folds in a whole number of any size: a seed, an id, or the index of a small cell far from the origin. */
export const mixWide = (hash: number, whole: number): number =>
  mix(mix(hash, whole | 0), Math.floor(whole / TWO_TO_32));

const bits = new DataView(new ArrayBuffer(8));

/** Folds in every bit of a real number. */
export function mixReal(hash: number, value: number): number {
  bits.setFloat64(0, value + 0);
  return mix(mix(hash, bits.getInt32(0)), bits.getInt32(4));
}

/** The hash that starts a named stream of draws. Each attribute has its own, so changing one moves no other. */
export function stream(seed: number, name: string): number {
  let hash = mixWide(0, seed);
  for (let i = 0; i < name.length; i++) hash = mix(hash, name.charCodeAt(i));
  return hash;
}

/** Uniform in (0, 1), never either end. */
export const uniform = (hash: number): number => ((hash >>> 0) + 0.5) / TWO_TO_32;

/** Standard normal (Box and Muller 1958). */
export function normal(hash: number): number {
  return Math.sqrt(-2 * Math.log(uniform(hash))) * Math.cos(2 * Math.PI * uniform(mix(hash, 1)));
}

/** A Poisson count, by inversion. A large mean is split, as exp(-mean) would underflow. */
export function poisson(hash: number, mean: number): number {
  if (mean > 256) return poisson(mix(hash, 1), mean / 2) + poisson(mix(hash, 2), mean / 2);
  let remaining = uniform(hash);
  let chance = Math.exp(-mean);
  let count = 0;
  while (remaining > chance && chance > 0) {
    remaining -= chance;
    chance *= mean / ++count;
  }
  return count;
}

/** A positive id below 2^53 from two independent hashes. */
export const idFrom = (high: number, low: number): number => (high >>> 11) * TWO_TO_32 + (low >>> 0) || 1;
