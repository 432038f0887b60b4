/** Moisture carried inland by the wind, on a sphere the size of the Earth. */
import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';

/** Cells of equal latitude and longitude, from the north pole down. */
export interface Continents {
  readonly width: number;
  readonly height: number;
  /** From 0 to 1. */
  readonly landShares: Float32Array;
  /** 0 at sea. */
  readonly heightsM: Float32Array;
  /** A flat map: all of it lies among the westerlies, and it is only as wide as a range and its lee. */
  readonly isRegion?: boolean;
}

/** Only its direction matters. */
export interface Wind {
  readonly east: Float32Array;
  readonly north: Float32Array;
}

export const EARTH_CIRCUMFERENCE_KM = 40_075;
/** Air loses all but 1/e of its moisture in crossing this much level land, or in climbing this far. */
export const DRYING_KM = 2200;
export const VAPOUR_HEIGHT_M = 3400;
/** It makes good all but 1/e of its loss over this much sea. */
const WETTING_KM = 400;
const SETTLED = 2e-3;
const MOST_SWEEPS = 64;

const REGION_LATITUDE_DEG = 52;
const REGION_WIDTH_KM = 1500;

export const latitudeDeg = ({ height, isRegion }: Continents, row: number): number =>
  isRegion ? REGION_LATITUDE_DEG : 90 - (180 * (row + 0.5)) / height;

/**
 * The steady state of q ← q_upwind · exp(−Δs / λ − Δz₊ / H_w) over land, with q tending to 1 over sea. Winds go round
 * in loops, so cells are swept in each of the four orders in turn until none changes.
 * `climbs` is Δz / Δs along the wind, which is negative in a lee.
 */
export function carryMoisture(continents: Continents, wind: Wind) {
  const { width, height, landShares, heightsM } = continents;
  const roundKm = continents.isRegion ? REGION_WIDTH_KM : EARTH_CIRCUMFERENCE_KM;
  const cells = width * height;
  const [fromSide, fromRow] = [new Int32Array(cells), new Int32Array(cells)];
  const [rowShares, kept, gained, climbs] = [0, 1, 2, 3].map(() => new Float32Array(cells));
  const cellHeightKm = roundKm / 2 / height;
  for (let y = 0, cell = 0; y < height; y++) {
    const cellWidthKm = (roundKm / width) * Math.cos(latitudeDeg(continents, y) * RADIANS_PER_DEGREE);
    for (let x = 0; x < width; x++, cell++) {
      const east = wind.east[cell];
      const north = wind.north[cell];
      const across = Math.abs(east) / cellWidthKm;
      const crossings = across + Math.abs(north) / cellHeightKm;
      const stepKm = Math.sqrt(east * east + north * north) / crossings;
      const side = y * width + ((x + (east > 0 ? width - 1 : 1)) % width);
      const row = north > 0 ? (y < height - 1 ? cell + width : cell) : y > 0 ? cell - width : cell;
      const rowShare = 1 - across / crossings;
      const riseM = heightsM[cell] - heightsM[side] - rowShare * (heightsM[row] - heightsM[side]);
      const land = landShares[cell];
      fromSide[cell] = side;
      fromRow[cell] = row;
      rowShares[cell] = rowShare;
      climbs[cell] = riseM / (1000 * stepKm);
      gained[cell] = 1 - Math.exp(((land - 1) * stepKm) / WETTING_KM);
      kept[cell] = (1 - gained[cell]) * Math.exp((-land * stepKm) / DRYING_KM - Math.max(0, riseM) / VAPOUR_HEIGHT_M);
    }
  }

  const moisture = landShares.map((land) => 1 - land);
  for (let sweep = 0, change = 1; sweep % 4 > 0 || (change > SETTLED && sweep < MOST_SWEEPS); sweep++) {
    if (sweep % 4 === 0) change = 0;
    for (let j = 0; j < height; j++) {
      const start = (sweep & 2 ? height - 1 - j : j) * width;
      for (let i = 0; i < width; i++) {
        const cell = start + (sweep & 1 ? width - 1 - i : i);
        const side = moisture[fromSide[cell]];
        const next = gained[cell] + kept[cell] * (side + rowShares[cell] * (moisture[fromRow[cell]] - side));
        change = Math.max(change, Math.abs(next - moisture[cell]));
        moisture[cell] = next;
      }
    }
  }
  return { moisture, climbs };
}
