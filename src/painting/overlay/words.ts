/** What a draft of the overlay says of itself. */
import { formatNumber } from '../../core/input/errors.ts';
import type { draftMarks } from './generate/draft.ts';

export interface DraftReport extends Omit<ReturnType<typeof draftMarks>, 'draft'> {
  readonly seed: number;
  readonly ground: 'bake' | 'painting';
  /** The folder whose terrain was read. */
  readonly bake: string | null;
  readonly ignored_bakes: readonly { readonly folder: string; readonly reason: string }[];
}

const percent = (share: number) => `${Math.round(100 * share)}%`;
const some = (count: number, noun: string) => `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;

function outcomeOf(mark: DraftReport['marks'][number]): string {
  switch (mark.kind) {
    case 'settlement': {
      const { asked, found, placed } = mark;
      const short =
        found + placed < asked
          ? `; ${asked - found - placed} fewer than asked, as the spacing or the suitable ground ran out`
          : '';
      return `placed ${placed} of ${asked}${found > 0 ? `, with ${found} already painted` : ''}${short}`;
    }
    case 'road': {
      if (mark.settlements < 2) return 'no road, as there are not two settlements to join';
      const hidden =
        mark.hidden_km > 0 ? `; ${mark.hidden_km.toFixed(2)} km more lie under other paint, and are gaps` : '';
      const apart = mark.networks > 1 ? ', parted by water or by ground that the road may not cross' : '';
      return `${mark.length_km.toFixed(1)} km of new road; ${some(mark.settlements, 'settlement')} in ${some(mark.networks, 'network')}${apart}${hidden}`;
    }
    case 'coast':
      return `along ${percent(mark.shore_share)} of the shore${mark.moves_coast ? "; its coast_jitter changes the next bake's coastline" : ''}`;
    case 'forest': {
      const treeline =
        mark.treeline_m === null ? '' : `, below a treeline at ${Number(mark.treeline_m.toPrecision(3))} m`;
      return `covers ${percent(mark.cover)} of ${mark.suitable_km2.toFixed(1)} km² of suitable ground${treeline}`;
    }
  }
}

/** A line for the ground that was read, one for the sheet, and one for each mark. */
export function draftLines({ bake, seed, kept_px, painted_px, marks }: DraftReport): string[] {
  return [
    bake
      ? `Read the terrain of ${bake}; seed ${seed}`
      : `Read the painting alone, so this is a sketch that knows no slope or river; bake for a better one; seed ${seed}`,
    `Kept ${formatNumber(kept_px)} px that were painted, and painted ${formatNumber(painted_px)}`,
    ...marks.map((mark) => `  ${mark.name}: ${outcomeOf(mark)}`),
    ...(marks.length === 0 ? ['No mark of the overlay legend has a "generate" block'] : []),
  ];
}
