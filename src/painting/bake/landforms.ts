/** What the legend asks of each process. */
import { blur } from '../../core/math/blur.ts';
import { sharedArray } from '../../core/shared-array.ts';
import type { Beds } from '../../processes/beds/index.ts';
import { waterBalance } from '../../processes/lakes/balance.ts';
import type { LakeClass } from '../../processes/lakes/index.ts';
import { type LandGrid, wrapsX } from '../../processes/land.ts';
import type { Peak } from '../../processes/retarget/index.ts';
import type { Raster } from '../../processes/sampling.ts';
import type { Edifice } from '../../processes/volcanoes/index.ts';
import { PLATEAU_CAP } from '../sketch/peaks.ts';
import type { SketchedPlan } from '../sketch/sketch.ts';

const NO_ICE_M = 1e5;

/** How much of each cell of the outline is one class, with a soft edge. */
function sharesOf(grid: LandGrid, classes: Uint8Array, index: number, radius: number): Raster<Uint8Array> {
  const isOwn = new Float32Array(classes.length);
  for (let node = 0; node < isOwn.length; node++) if (classes[node] === index) isOwn[node] = 255.4;
  const values = sharedArray(Uint8Array, classes.length);
  values.set(blur(isOwn, { ...grid, wrapsX: wrapsX(grid) }, radius));
  return { width: grid.width, height: grid.height, values };
}

export function landformsOf({ legend: { classes }, manifest, sketch }: SketchedPlan, grid: LandGrid) {
  const { outline, painted, home } = sketch;
  const peaks = classes.flatMap(({ peak_m: peakM, volcano }, classIndex): Peak[] =>
    peakM === null || volcano ? [] : [{ classIndex, peakM, shares: sharesOf(outline.grid, painted, classIndex, 1) }],
  );
  const beds = classes.flatMap(({ beds, peak_m }, index): Beds[] => {
    if (!beds) return [];
    const isPlateau = beds.plateau > 0;
    const topM = isPlateau
      ? PLATEAU_CAP * (peak_m ?? 0)
      : outline.heightsM.reduce((most, each, node) => (home[node] === index ? Math.max(most, each) : most), 1);
    // A plateau must be cut to its cap wherever it is painted, or its summits would stand far too high.
    const either = home.map((each, node) => (isPlateau && painted[node] === index ? index : each));
    return [
      {
        shares: sharesOf(outline.grid, either, index, 2),
        thicknessM: beds.thickness_m,
        contrast: beds.contrast,
        topM,
        isPlateau,
      },
    ];
  });
  const balance = classes.some(({ may_dry }) => may_dry) ? waterBalance(outline, manifest) : undefined;
  const lakes = classes.flatMap(({ lake, level_m, depth_m, dry, may_dry }, classIndex): LakeClass[] =>
    lake
      ? [{ classIndex, levelM: level_m, depthM: depth_m ?? 0, isDry: dry, balance: may_dry ? balance : undefined }]
      : [],
  );
  const hasIce = classes.some(({ ice_line_m }) => ice_line_m !== null);
  const iceLineM = hasIce
    ? { ...outline.grid, values: Float32Array.from(home, (index) => classes[index]?.ice_line_m ?? NO_ICE_M) }
    : null;
  const edifices = sketch.edifices.map(
    (each): Edifice => ({ ...each, x: each.x * grid.width, y: each.y * grid.height }),
  );
  return { peaks, beds, lakes, iceLineM, edifices };
}
