/** Numbers as reports show them, in a terminal or on a page. */

/** The smaller regions of a world with more are summed in one line. */
export const MOST_REGIONS_LISTED = 30;

export const fixed = (value: number | null, digits: number): string => (value === null ? '-' : value.toFixed(digits));
export const percent = (share: number | null, digits = 0): string =>
  share === null ? '-' : `${fixed(100 * share, digits)}%`;
export const degrees = (angle: number | null): string =>
  angle === null || Number.isNaN(angle) ? '-' : `${fixed(angle, 1)}°`;
export const count = (value: number): string => value.toLocaleString('en');

export function formatSeconds(seconds: number): string {
  if (seconds < 10) return `${seconds.toFixed(1)} s`;
  if (seconds < 100) return `${Math.round(seconds)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${Math.round(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
