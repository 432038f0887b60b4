/** What the page and the server say to each other of a painted world. */
import type { KeyEntry } from '../../painting/maps/image.ts';
import type { PlanReport } from '../../painting/plan/report.ts';
import type { DocumentState } from './messages.ts';

export type SheetName = 'painting' | 'overlay';

/** A sheet's fingerprints: as the server holds it, and as last read or written. */
export interface SheetState {
  fingerprint: string;
  saved: string;
}

/** Runs are painted only on the version that the page made them for. */
export type Patched = SheetState & { isPainted: boolean };

export interface WorldState {
  width: number;
  height: number;
  manifest: DocumentState;
  legend: DocumentState;
  overlayLegend: DocumentState | null;
  /** Each sheet's fingerprint, as last read or written. */
  saved: Record<SheetName, string>;
}

export interface ShownMap {
  name: string;
  url: string;
  key: readonly KeyEntry[];
}

export interface Planned {
  report: PlanReport;
  warnings: string[];
  map: ShownMap | null;
}

export interface BakeSummary {
  name: string;
  status: string;
  draft: boolean;
  seed: number;
  steps: number;
  cellM: number;
  highestM: number | null;
  medianSlopeDeg: number | null;
  maps: ShownMap[];
}

/** A running bake's `detail`. */
export interface BakeDetail {
  preview: ShownMap;
}

export interface BakeResult {
  name: string;
  status: string;
  landed: number;
}

/** The fields of a manifest that no edit can change. */
export const MANIFEST_FILES = ['template', 'legend', 'overlay', 'overlay_legend', 'palette', 'heightmap'].map((key) => [
  'planet',
  key,
]);
