/**
 * Most JPEGs keep brightness for every pixel and colour for every other, so a narrow strait has the sea's brightness
 * and half the land's colour. Near an edge, colour is a straight function of brightness, as in the guided filter of
 * He et al. (2013): fit that line to the blurred brightness, and read it at the sharp one.
 */
import { clamp } from '../../core/math/curves.ts';
import type { Rgb } from '../settings/shared-fields.ts';
import type { Picture } from './picture.ts';
import { restoreBands } from './thin-bands.ts';

/** What halving and enlarging again does to colour, along each axis. */
const BLUR = [1, 2, 3, 2, 1].map((weight) => weight / 9);
const REACH = 2;
/** Steps of brightness under this are the format's own noise. */
const LEAST_STEP = 12;
const NOISE_VARIANCE = 4;

export function withSharpColour(picture: Picture, colours: (Rgb | null)[]): Picture {
  const { width, height, rgba } = picture;
  const sharp = new Uint8Array(rgba);
  const luma = new Uint8Array(width * height);
  for (let at = 0; at < luma.length; at++)
    luma[at] = (77 * rgba[4 * at] + 150 * rgba[4 * at + 1] + 29 * rgba[4 * at + 2] + 128) >> 8;
  const offsets = BLUR.flatMap((_, j) => BLUR.map((_, i) => (j - REACH) * width + i - REACH));
  const weights = BLUR.flatMap((down) => BLUR.map((across) => down * across));
  // In 256ths, and worked out only near edges.
  const blurs = new Uint16Array(luma.length);
  const blurredAt = (at: number) => {
    if (blurs[at] === 0) {
      let sum = 0;
      for (let tap = 0; tap < offsets.length; tap++) sum += weights[tap] * luma[at + offsets[tap]];
      blurs[at] = 256 * sum;
    }
    return blurs[at] / 256;
  };

  const near = new Float64Array(offsets.length);
  function sharpen(at: number): void {
    let [mean, variance] = [0, NOISE_VARIANCE * near.length];
    for (let tap = 0; tap < near.length; tap++) {
      near[tap] = blurredAt(at + offsets[tap]);
      mean += near[tap] / near.length;
    }
    for (let tap = 0; tap < near.length; tap++) variance += (near[tap] - mean) ** 2;
    const detail = (luma[at] - blurredAt(at)) / variance;
    for (let channel = 0; channel < 3; channel++) {
      let covariance = 0;
      for (let tap = 0; tap < near.length; tap++) {
        const other = at + offsets[tap];
        covariance += (near[tap] - mean) * (rgba[4 * other + channel] - luma[other]);
      }
      sharp[4 * at + channel] = clamp(Math.round(rgba[4 * at + channel] + covariance * detail), 0, 255);
    }
  }

  const margin = 2 * REACH;
  for (let y = margin; y < height - margin; y++) {
    for (let at = y * width + margin, end = (y + 1) * width - margin; at < end; at++) {
      const acrossBend = Math.abs(luma[at - REACH] + luma[at + REACH] - 2 * luma[at]);
      const downBend = Math.abs(luma[at - REACH * width] + luma[at + REACH * width] - 2 * luma[at]);
      if (acrossBend + downBend > LEAST_STEP) sharpen(at);
    }
  }
  restoreBands(picture, luma, colours, sharp);
  return { ...picture, rgba: sharp, hasHalvedColour: false };
}
