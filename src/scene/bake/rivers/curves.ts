/** Values along a line of nodes. */
import { catmullRom, lerp } from '../../../core/math/curves.ts';
import { mix, uniform } from '../../../core/math/hash.ts';

/** Binomial passes with both ends held. Values that only fall still do so. */
export function smoothed(values: Float64Array, passes: number): Float64Array {
  const out = values.slice();
  for (let pass = 0; pass < passes; pass++) {
    for (let i = 1, before = out[0]; i + 1 < out.length; i++) {
      const own = out[i];
      out[i] = (before + 2 * own + out[i + 1]) / 4;
      before = own;
    }
  }
  return out;
}

/** A value at a place between nodes. */
export function between(values: Float64Array, place: number): number {
  const node = Math.min(Math.floor(place), values.length - 2);
  return lerp(values[node], values[node + 1], place - node);
}

/** The values at many places, each times `scale`. */
export function betweenAll(values: Float64Array, places: Float64Array, scale: number): Float64Array {
  const out = new Float64Array(places.length);
  for (let i = 0; i < out.length; i++) out[i] = between(values, places[i] * scale);
  return out;
}

export function curved(values: Float64Array, place: number): number {
  const node = Math.min(Math.floor(place), values.length - 2);
  const from = values[node];
  const to = values[node + 1];
  const before = node > 0 ? values[node - 1] : 2 * from - to;
  return catmullRom(before, from, to, node + 2 < values.length ? values[node + 2] : 2 * to - from, place - node);
}

const draw = (key: number, node: number) => 2 * uniform(mix(key, node)) - 1;

/** Smooth noise along a line, from about −1 to 1, with a turning point at each whole place. */
export function wave(key: number, place: number): number {
  const node = Math.floor(place);
  return catmullRom(draw(key, node - 1), draw(key, node), draw(key, node + 1), draw(key, node + 2), place - node);
}

/** `wave` at many places that rise from 0, each times `scale`. */
export function wavesAt(key: number, places: Float64Array, scale: number): Float64Array {
  const draws = new Float64Array(Math.floor(places[places.length - 1] * scale) + 4);
  for (let node = 0; node < draws.length; node++) draws[node] = draw(key, node - 1);
  const out = new Float64Array(places.length);
  for (let i = 0; i < out.length; i++) {
    const node = Math.floor(places[i] * scale);
    out[i] = catmullRom(draws[node], draws[node + 1], draws[node + 2], draws[node + 3], places[i] * scale - node);
  }
  return out;
}
