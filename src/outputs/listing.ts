/** Which features go into a list, and how many do not. */
import type { Body } from '../terrain/bodies/body.ts';
import { FeatureListing, type FeatureSource } from '../terrain/features/source.ts';
import type { Coverage, LeftOut } from './output.ts';

/** Fewer generated boulders than this, and than this share of them, are no list of boulders. */
const NEXT_TO_NONE = { count: 100, share: 0.01 };
/** How long a list may grow when it chooses its own spacing. */
const MOST_UNASKED = 200_000;
/** Finer than any feature. */
const FINEST_M = 1e-9;

const sumOver = (sources: readonly FeatureSource[], count: (source: FeatureSource) => number): number =>
  sources.reduce((sum, source) => sum + count(source), 0);

/**
 * A list holds what shows at its spacing. If that is only the grid's, which nobody chose for it, the list also holds
 * every manual feature; and boulders, which are wanted most where a grid is too coarse for them, are listed more finely.
 */
export function listingOf(
  kind: string,
  sources: readonly FeatureSource[],
  body: Body,
  { window, spacingM: givenM }: Coverage,
  isSpacingChosen: boolean,
): { listing: FeatureListing; leftOut(): LeftOut } {
  const tooSmall = sources.flatMap((source) => source.tooSmall ?? []);
  const expectedAt = (spacingM: number) =>
    sumOver([...sources, ...tooSmall], (source) => source.expectedCount(window, spacingM));
  const manualCount = () => sumOver(tooSmall, (source) => source.expectedCount(window, Number.MAX_VALUE));

  function finerSpacingM(): number {
    const [manual, all] = [manualCount(), expectedAt(FINEST_M)];
    const shown = expectedAt(givenM) - manual;
    if (shown >= Math.min(NEXT_TO_NONE.count, NEXT_TO_NONE.share * (all - manual))) return givenM;
    let spacingM = givenM;
    while (expectedAt(spacingM) < all && expectedAt(spacingM / 2) - manual <= MOST_UNASKED) spacingM /= 2;
    return spacingM;
  }

  const spacingM = isSpacingChosen || kind !== 'boulders' ? givenM : finerSpacingM();
  return {
    listing: new FeatureListing(body, isSpacingChosen ? sources : [...sources, ...tooSmall], window, spacingM),
    leftOut() {
      const generated = Math.max(0, Math.round(expectedAt(FINEST_M) - expectedAt(spacingM)));
      const manual = isSpacingChosen ? new FeatureListing(body, tooSmall, window, spacingM).count() : 0;
      return { kind, count: generated + manual, spacing_m: spacingM };
    },
  };
}
