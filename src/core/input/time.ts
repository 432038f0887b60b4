import { refuse } from './errors.ts';

const ISO_8601 = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?\s*(?:Z|UTC|([+-]\d\d):?(\d\d)?)?)?$/i;
/** The ephemeris is good to an arcminute between these. */
const [FIRST_YEAR, LAST_YEAR] = [1700, 2200];

export const HOUR_MS = 3_600_000;

/** Milliseconds since 1970 for a date in ISO 8601. With no zone it is UTC, not the machine's. Call it `within` its field. */
export function parseTime(text: string): number {
  const [, date, clock = '00:00', seconds = ':00', zoneHours = '+00', zoneMinutes = '00'] =
    ISO_8601.exec(text.trim()) ?? [];
  const timeMs = Date.parse(`${date}T${clock}${seconds}${zoneHours}:${zoneMinutes}`);
  // Date takes 30 February for 2 March.
  if (Number.isNaN(timeMs) || !new Date(date).toISOString().startsWith(date))
    refuse(
      [],
      `must be a UTC date such as "2027-01-14" or "2027-01-14T06:30Z", not ${JSON.stringify(text.slice(0, 40))}`,
    );
  const year = Number(date.slice(0, 4));
  if (year < FIRST_YEAR || year > LAST_YEAR) refuse([], `must lie from ${FIRST_YEAR} to ${LAST_YEAR}, not in ${year}`);
  return timeMs;
}
