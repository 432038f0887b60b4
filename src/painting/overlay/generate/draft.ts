/** A first draft of the overlay, in the blanks of what is painted. */
import { runEnd, viewOf } from '../../../core/math/runs.ts';
import type { Plan } from '../../plan/planner.ts';
import type { OverlayLegend } from '../../settings/overlay-legend.ts';
import { bandCoast } from './coast.ts';
import { Country, wantedOf } from './country.ts';
import { growForest } from './forest.ts';
import type { Relief } from './relief.ts';
import { buildRoads } from './roads.ts';
import { placeSettlements } from './settlements.ts';

export interface DraftJob {
  readonly plan: Plan;
  /** Null to work from the painting alone. */
  readonly relief: Relief | null;
  readonly seed: number;
}

function countByValue(values: Uint8Array): number[] {
  const [counts, view] = [Array(256).fill(0), viewOf(values)];
  for (let from = 0, to = 0; from < values.length; from = to) {
    to = runEnd(view, from, values.length);
    counts[values[from]] += to - from;
  }
  return counts;
}

/** Settlements come first, and then roads, coasts and forests, each in what the last left blank. */
export function draftMarks({ plan, relief, seed }: DraftJob) {
  const legend = plan.overlayLegend as OverlayLegend;
  const country = new Country(plan, relief, seed);
  const ofKind = (kind: string) => wantedOf(legend).filter(({ generate }) => generate.kind === kind);
  const settlements = placeSettlements(country, ofKind('settlement'));
  const builtMarks = [...ofKind('settlement'), ...ofKind('road')].map(({ index }) => index);
  const outcomes = [
    ...settlements.outcomes,
    ...ofKind('road').map((wanted) => buildRoads(country, wanted, settlements.all, builtMarks)),
    ...ofKind('coast').map((wanted) => bandCoast(country, wanted)),
    ...ofKind('forest').map((wanted) => growForest(country, wanted, settlements.all, relief !== null)),
  ];
  const newPx = countByValue(country.draft);
  const marks = outcomes.map((outcome) => ({
    name: legend.marks[outcome.index - 1].name,
    kept_px: plan.markTallies[outcome.index - 1].pixels,
    painted_px: newPx[outcome.index],
    ...outcome,
  }));
  return {
    draft: country.draft,
    kept_px: newPx[0] - countByValue(country.marks)[0],
    painted_px: country.draft.length - newPx[0],
    marks,
  };
}
