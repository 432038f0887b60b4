import type { Legend } from './legend.ts';
import type { Manifest, ResolvedManifest } from './manifest.ts';
import type { OverlayLegend } from './overlay-legend.ts';
import type { Palette } from './palette.ts';

/** All that is typed about a painted world. */
export interface WorldSettings {
  readonly manifest: Manifest;
  readonly legend: Legend;
  readonly overlayLegend: OverlayLegend | null;
  readonly palette: Palette;
}

/** The same, once the painting's size is known. */
export interface ResolvedSettings extends WorldSettings {
  readonly manifest: ResolvedManifest;
}
