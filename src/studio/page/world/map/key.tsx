import type { KeyEntry } from '../../../../painting/maps/image.ts';
import type { Rgb } from '../../../../painting/settings/shared-fields.ts';

const MOST_ENTRIES = 40;

export const Swatch = ({ rgb }: { rgb?: Rgb | null }) => (
  <span class={rgb ? 'swatch' : 'swatch blank'} style={{ background: rgb ? `rgb(${rgb.join(' ')})` : undefined }} />
);

/** What a map's colours mean, along the foot of the stage. */
export const MapKey = ({ entries = [] }: { entries?: readonly KeyEntry[] }) =>
  entries.length === 0 ? null : (
    <ul class="floating bottom key" aria-label="Key">
      {entries.slice(0, MOST_ENTRIES).map(({ label, rgb }, index) => (
        <li key={index}>
          <Swatch rgb={rgb} />
          {label}
        </li>
      ))}
      {entries.length > MOST_ENTRIES && <li>and {entries.length - MOST_ENTRIES} more</li>}
    </ul>
  );
