import { InputError } from '../../core/input/errors.ts';
import { NearestSites } from '../../core/math/distance.ts';
import { classFlags } from '../settings/legend.ts';
import type { ClassRaster, Ink } from './class-raster.ts';
import { Patches } from './patches.ts';

/** A stroke that covers more of the top or bottom row than this is a cap, not an outline running off the map. */
const CAP_SHARE_OF_ROW = 0.05;

/**
 * Turns patches of stroke that touch a pole into their edge class, and gives every other stroke pixel to the nearest
 * real class. That splits an outline down its middle, and so leaves the shore where the artist meant it.
 */
export function resolveStrokes(raster: ClassRaster, inks: readonly Ink[], file: string) {
  const { width, height, classes } = raster;
  const shape = { width, height, wrapsX: true };
  const outlines: [y: number, from: number, to: number][] = [];
  let [rescued, dissolved] = [0, 0];
  for (const ink of inks.filter(({ stroke }) => stroke)) {
    const patches = new Patches(
      classes,
      classFlags(inks, (other) => other === ink),
      shape,
    );
    const atPoles = patches.areas.map(() => 0);
    patches.forEachRun((patch, y, from, to) => {
      if (y === 0 || y === height - 1) atPoles[patch] += to - from;
    });
    if (ink.edgeClass === null && atPoles.some((pixels) => pixels > Math.max(16, CAP_SHARE_OF_ROW * width))) {
      const reason = `the stroke "${ink.name}" covers part of a pole; give it an "edge_class" in the legend for such caps`;
      throw new InputError(reason, { file });
    }
    patches.forEachRun((patch, y, from, to) => {
      if (ink.edgeClass !== null && atPoles[patch] > 0) {
        classes.fill(ink.edgeClass, y * width + from, y * width + to);
        rescued += to - from;
      } else {
        outlines.push([y, from, to]);
        dissolved += to - from;
      }
    });
  }
  if (dissolved === classes.length) throw new InputError('every pixel is nearest to a stroke colour', { file });
  if (dissolved === 0) return { rescued, dissolved };

  const real = new Uint8Array(classes.length).fill(1);
  for (const [y, from, to] of outlines) real.fill(0, y * width + from, y * width + to);
  dissolve(raster, real);
  return { rescued, dissolved };
}

/** Gives each pixel that is not flagged as `real` the class of the nearest that is. */
export function dissolve({ width, height, classes }: ClassRaster, real: Uint8Array, wrapsX = true): void {
  const nearest = new NearestSites(real, { width, height, wrapsX });
  for (let at = real.indexOf(0); at >= 0; at = real.indexOf(0, at)) {
    const y = Math.floor(at / width);
    const [start, end] = [y * width, real.indexOf(1, at)];
    const isEnclosed = at > start && end > at && end < start + width;
    const { site } = isEnclosed ? nearest.between(y, at - 1 - start, end - start) : nearest.row(y);
    for (const last = isEnclosed ? end : start + width; at < last; at++)
      if (!real[at]) classes[at] = classes[site[at - start]];
  }
}
