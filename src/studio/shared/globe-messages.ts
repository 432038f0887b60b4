/** What the page and the server say to each other of the globe. */
import type { ShownMap } from './world-messages.ts';

export interface SolvedGlobe {
  cellM: number;
  /** The one in use, whether typed or not. */
  heightScale: number;
  maps: ShownMap[];
}

export interface Spot {
  heightM: number;
  temperatureC: number;
  /** Null at sea. */
  land: { rainMm: number; climate: string } | null;
}
