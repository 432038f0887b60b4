import { formatNumber, refuse, within } from '../../../core/input/errors.ts';
import { mix, uniform } from '../../../core/math/hash.ts';
import { Drawn } from '../../../layers/shared/drawn.ts';
import { BRIGHT_SIDE, DARK_SIDE } from './columns.ts';
import type { SwarmConfig } from './schema.ts';

type ToneConfig = Pick<SwarmConfig, 'dark_share' | 'bright_share' | 'dark_change' | 'bright_change'>;

/** Makes each splotch dark, bright or mixed. */
export class Tones {
  private readonly dark: Drawn;
  private readonly bright: Drawn;
  private readonly brightShare: number;
  private readonly mixedShare: number;

  constructor({ dark_share, bright_share, dark_change, bright_change }: ToneConfig) {
    if (dark_share + bright_share > 1 + 1e-9)
      refuse(
        'bright_share',
        `must be at most what dark_share leaves (${formatNumber(1 - dark_share)}), not ${bright_share}`,
      );
    this.dark = within('dark_change', () => new Drawn(dark_change, { above: -1 }));
    this.bright = within('bright_change', () => new Drawn(bright_change, { above: -1 }));
    this.brightShare = bright_share;
    this.mixedShare = 1 - dark_share - bright_share;
  }

  /** Fills a row's two sides. Another share of bright ones comes out of the dark ones first. */
  draw(hash: number, values: Float64Array, at: number, brightShare = this.brightShare): void {
    const share = uniform(hash);
    const isBright = share < brightShare;
    const isDark = share >= brightShare + this.mixedShare;
    values[at + DARK_SIDE] = isBright ? this.bright.draw(mix(hash, 1)) : this.dark.draw(mix(hash, 2));
    values[at + BRIGHT_SIDE] = isDark ? values[at + DARK_SIDE] : this.bright.draw(mix(hash, 1));
  }
}
