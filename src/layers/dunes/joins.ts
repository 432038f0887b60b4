/** Where the dune fields of neighbouring patches meet. As anywhere that dunes overlap, the higher shows. */

import { clamp, smoothstep } from '../../core/math/curves.ts';
import type { Samples } from '../../terrain/samples.ts';
import type { Sheet } from '../shared/chart.ts';
import type { DuneForm } from './form.ts';

/** One sheet's ripples give way to another's as its sand comes within about this share of a dune's height of it. */
const HANDOVER = 1 / 200;
/** On level sand each sheet keeps to its own side, as if it stood this share of a dune's height taller there. */
const HOME_ADVANTAGE = 0.1;

export interface Sand {
  readonly depthsM: Float64Array;
  /** For each sheet, if they are several: how much of its ripples and of its grainflows shows at each sample. */
  readonly shares?: { ripples: Float64Array; grainflows: Float64Array }[];
}

/** All arrays lie in kernel memory. */
export function sandOver(form: DuneForm, sheets: Sheet[], { count, scratch }: Samples, hasDunes: boolean): Sand {
  const zeros = () => scratch.array(Float64Array, count).fill(0);
  const depthsOf = ({ charted, border }: Sheet) => (hasDunes ? form.heightsOver(charted, border) : zeros());
  if (sheets.length < 2) return { depthsM: sheets.length > 0 ? depthsOf(sheets[0]) : zeros() };
  const [depthsM, claims] = [zeros(), zeros()];
  const shares = sheets.map((sheet) => {
    const [ownM, ripples, grainflows] = [depthsOf(sheet), zeros(), zeros()];
    for (let i = 0; sheet.border && i < count; i++) {
      const inside = clamp(sheet.border.depthsM[i] / sheet.border.joinM, -1, 1);
      const standing = smoothstep((inside + 1) / form.dyingJoins);
      const height = ownM[i] > 0 ? (standing * ownM[i]) / form.heightM : 0;
      depthsM[i] = Math.max(depthsM[i], standing * ownM[i]);
      ripples[i] = standing * Math.exp((height + HOME_ADVANTAGE * inside) / HANDOVER);
      claims[i] += ripples[i];
      // A dune that was left to the neighbour must leave no avalanches behind.
      grainflows[i] = Math.max(smoothstep(height / HOME_ADVANTAGE), smoothstep(inside));
    }
    return { ripples, grainflows };
  });
  for (const { ripples, grainflows } of shares) {
    for (let i = 0; i < count; i++) {
      ripples[i] /= claims[i];
      grainflows[i] *= ripples[i];
    }
  }
  return { depthsM, shares };
}
