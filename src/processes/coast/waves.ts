import { wrap } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import { type Chart, worldScale } from './chart.ts';
import type { Station } from './shoreline.ts';

const RAYS = 15;
/** The fetch that counts as open sea. */
const FULL_FETCH_M = 20_000;
/** Wind from the west blows this much more than the mean, and from the east this much less. */
const WESTERLY_EXCESS = 0.4;

export interface Waves {
  /** Wave height, from 0 in full shelter to 1 on an open shore that faces the prevailing wind. */
  exposure: number;
  /** Longshore transport, from −1 to 1, positive towards the next station. */
  drift: number;
  /** The open water straight out from the shore. */
  clearanceM: number;
}

/** How far a ray runs over water, striding by the known distance to the nearest shore. */
function fetchM(world: Chart, offshoreM: Float32Array, from: Station, angle: number, mostM: number) {
  const { width, height, cellM, land } = world;
  const east = Math.cos(angle) / cellM;
  const south = Math.sin(angle) / cellM;
  for (let runM = cellM; runM < mostM; ) {
    const along = from.x + east * runM;
    const x = wrap(along, width) % width;
    const y = from.y + south * runM;
    if (y < 0 || y >= height || (!world.wrapsX && x !== along)) break;
    const node = Math.floor(y) * width + Math.floor(x);
    if (land[node]) return runM;
    runM += Math.max(cellM, offshoreM[node] - cellM);
  }
  return mostM;
}

/**
 * Waves from a fan of rays over the seaward half, each at φ to the shore's normal. Height goes as √fetch (Hasselmann
 * et al. 1973), and drift as H^2.4 cos^1.2 φ sin φ (Ashton and Murray 2006).
 */
export function wavesAt(world: Chart, offshoreM: Float32Array, station: Station): Waves {
  const fullM = FULL_FETCH_M * worldScale(world);
  const waves = { exposure: 0, drift: 0, clearanceM: 0 };
  let openExposure = 0;
  let openDrift = 0;
  for (let ray = 0; ray < RAYS; ray++) {
    const phi = Math.PI * ((ray + 0.5) / RAYS - 0.5);
    const runM = fetchM(world, offshoreM, station, station.facing + phi, fullM);
    const waveHeight = Math.sqrt(runM / fullM);
    const windShare = 1 - WESTERLY_EXCESS * Math.cos(station.facing + phi);
    const push = power(Math.cos(phi), 1.2) * Math.sin(phi);
    waves.exposure += windShare * waveHeight * Math.cos(phi);
    openExposure += (1 + WESTERLY_EXCESS * Math.cos(phi)) * Math.cos(phi);
    // Waves that come from ahead push sand back.
    waves.drift -= windShare * power(waveHeight, 2.4) * push;
    openDrift += (1 + WESTERLY_EXCESS) * Math.max(push, 0);
    if (ray === RAYS >> 1) waves.clearanceM = runM;
  }
  waves.exposure /= openExposure;
  waves.drift /= openDrift;
  return waves;
}
