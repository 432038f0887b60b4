/** Radiance as a picture for the eye: exposed for what it shows, with the toe and shoulder of film. */
import { levelOf } from '../../surface/light-levels.ts';

const MOST_METERED = 2 ** 16;
/** The middle and the highlights of the lit picture are brought to these, or as near as the brighter allows. */
const [MIDDLE, HIGHLIGHT, HIGHLIGHT_SHARE] = [0.17, 1.5, 0.97];
/** What is darker than this share of the highlights is shadow or space, and is not metered. */
const UNLIT = 0.02;
/** Below the median, since the sky is seldom the subject. */
const MIDDLE_SHARE = 0.35;
const CONTRAST = 1.35;

function gainFor(radiance: Float32Array, bands: number): number {
  const step = bands * (Math.ceil(radiance.length / bands / MOST_METERED) | 1);
  const lights = new Float32Array(Math.ceil(radiance.length / step)).map((_, i) => radiance[i * step + (bands >> 1)]);
  const shown = lights.filter((light) => light > 0).sort();
  const highlight = shown[Math.floor(HIGHLIGHT_SHARE * shown.length)];
  const lit = shown.filter((light) => light > UNLIT * highlight);
  return Math.min(MIDDLE / lit[Math.floor(MIDDLE_SHARE * lit.length)], HIGHLIGHT / highlight) || 1;
}

/** Each band follows s / (s + 1), with s a power of its light (Naka and Rushton 1966), and the middle keeps its level. */
export function printed(radiance: Float32Array, bands: number): Uint8Array {
  const gain = gainFor(radiance, bands) / MIDDLE;
  const levels = new Uint8Array(radiance.length);
  for (let i = 0; i < levels.length; i++) {
    const strength = (MIDDLE / (1 - MIDDLE)) * (gain * radiance[i]) ** CONTRAST;
    levels[i] = levelOf(strength / (strength + 1));
  }
  return levels;
}
