/**
 * What lies under each node of a lattice before any class's numbers are applied: which classes, how high on the
 * upland pattern, which rock, how far from the sea. Each is a function of position alone, so regions and maps agree.
 */
import type { Tile } from '../../core/geometry/grid.ts';
import { clamp, wrap } from '../../core/math/curves.ts';
import { bounded, CylinderColumns, unitNoise } from '../../processes/cylinder-noise.ts';
import { NO_CLASS } from '../settings/legend.ts';
import type { ResolvedManifest } from '../settings/manifest.ts';
import { blockAt, columnWithin, inlandAt } from '../shape/blocks.ts';
import type { PlanetGrid } from '../shape/grid.ts';
import type { WorldShape } from '../shape/shape.ts';
import { rankedNoise } from './ranked-noise.ts';

export const fabricSettings = ({ seed, planet }: ResolvedManifest) => ({
  seed,
  massifM: planet.massif_wavelength_km * 1000,
  rockM: planet.lithology_wavelength_km * 1000,
  borderPx: planet.border_jitter_px,
});

export type FabricSettings = ReturnType<typeof fabricSettings>;

/** Classes are read at this many places around a node, and their uplifts averaged. */
export const TAPS = 16;

export interface Fabric {
  readonly lattice: PlanetGrid;
  /** The nodes that the arrays hold, row by row. It may run past the seam. */
  readonly window: Tile;
  /** The land class at each node, once borders have wandered; NO_CLASS for a node that was not wanted. */
  readonly home: Uint8Array;
  /** The land class that is painted there. */
  readonly painted: Uint8Array;
  /** TAPS land classes for each node. */
  readonly taps: Uint8Array;
  /** From 0 to 1, evenly over the planet. */
  readonly massif: Float32Array;
  readonly rock: Float32Array;
  /** From −1 to 1: the long rise and fall of a plain. */
  readonly swell: Float32Array;
  /** From −1 to 1: the bays and spurs of a range front. */
  readonly fray: Float32Array;
  readonly inlandM: Float32Array;
}

const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
/** Evenly over the unit disc, from its centre outwards. */
const [TAP_X, TAP_Y] = [Math.cos, Math.sin].map((turn) =>
  Float64Array.from({ length: TAPS }, (_, tap) => Math.sqrt(tap / (TAPS - 1)) * turn(tap * GOLDEN_ANGLE)),
);

/** The longest wander of a border, and the radius of its blend, in units of `border_jitter_px`. */
const WANDER_WAVELENGTH = 2.6;
const BLEND_RADIUS = 0.4;
const FRAY_WAVELENGTH_M = 2500;

function listInshore(
  inlandPx: Float32Array,
  blockColumns: Int32Array,
  furthestPx: number,
  columns: Int32Array,
): number {
  let count = 0;
  for (let i = 0; i < blockColumns.length; i++) if (inlandPx[blockColumns[i]] >= -furthestPx) columns[count++] = i;
  return count;
}

/** Samples the nodes of a window that are on or beside land. */
export function sampleFabric(shape: WorldShape, settings: FabricSettings, lattice: PlanetGrid, window: Tile): Fabric {
  const { width, height, classes, land, blocks, pixelM } = shape;
  const { perPxX, perPxY, landClass, toBorder, wrapsX } = blocks;
  const { seed, borderPx } = settings;
  const count = window.width * window.height;
  const [massif, rock, swell, fray, inlandM] = Array.from({ length: 5 }, () => new Float32Array(count));
  const [home, painted] = [0, 1].map(() => new Uint8Array(count).fill(NO_CLASS));
  const taps = new Uint8Array(count * TAPS);

  const massifNoise = rankedNoise(seed, 'massif', settings.massifM / pixelM, shape);
  const rockNoise = settings.rockM > 0 && rankedNoise(seed, 'rock', settings.rockM / pixelM, shape);
  const swellNoise = unitNoise(seed, 'swell', (2 * settings.massifM) / pixelM, 2);
  const frayNoise = unitNoise(seed, 'fray', FRAY_WAVELENGTH_M / pixelM, 3);
  const wanders = ['east', 'south'].map((axis) => unitNoise(seed, axis, WANDER_WAVELENGTH * borderPx || 1, 5, 0.5));
  const landClassAt = (x: number, y: number) => {
    const index = classes[clamp(Math.floor(y), 0, height - 1) * width + columnWithin(Math.floor(x), width, wrapsX)];
    return land[index] ? index : landClass[blockAt(blocks, x, y)];
  };

  const pitchPx = width / lattice.width;
  const furthestOffshorePx = 1.5 * pitchPx + 1.5 / perPxX + 3;
  const xs = new Float64Array(window.width).map((_, i) => (wrap(window.column + i, lattice.width) + 0.5) * pitchPx);
  const blockColumns = new Int32Array(xs.length).map((_, i) => blockAt(blocks, xs[i], 0));
  const points = new CylinderColumns(width, xs, shape.form === 'sphere');
  for (let j = 0; j < window.height; j++) {
    const y = ((window.row + j + 0.5) * height) / lattice.height;
    const blockRow = blocks.inlandPx.subarray(blockAt(blocks, 0, y));
    points.place(listInshore(blockRow, blockColumns, furthestOffshorePx, points.columns), y);
    const columns = points.columns.subarray(0, points.count);
    const [massifs, rocks] = [massifNoise.read(points), rockNoise ? rockNoise.read(points) : null];
    const [swells, frays, east, south] = [swellNoise, frayNoise, ...wanders].map((noise) => points.read(noise));
    columns.forEach((i, point) => {
      const node = j * window.width + i;
      const inlandPx = Math.max(0, inlandAt(blocks, xs[i], y));
      massif[node] = massifs[point];
      rock[node] = rocks ? rocks[point] : 0;
      swell[node] = bounded(swells[point]);
      fray[node] = bounded(frays[point]);
      inlandM[node] = inlandPx * pixelM;
      // Borders wander less by the sea, or an island would take the class of its neighbour.
      const reachPx = Math.min(borderPx, 0.12 * borderPx + 0.7 * inlandPx);
      const atX = xs[i] + reachPx * bounded(1.3 * east[point]);
      const atY = y + reachPx * bounded(1.3 * south[point]);
      home[node] = landClassAt(atX, atY);
      painted[node] = landClassAt(xs[i], y);
      const radius = BLEND_RADIUS * reachPx * perPxX;
      if (radius < 1 || toBorder[blockAt(blocks, atX, atY)] > radius + 1) {
        for (let tap = 0; tap < TAPS; tap++) taps[node * TAPS + tap] = home[node];
        return;
      }
      const blockY = atY * perPxY;
      for (let tap = 0; tap < TAPS; tap++) {
        const column = columnWithin(Math.floor(atX * perPxX + radius * TAP_X[tap]), blocks.width, wrapsX);
        const row = clamp((blockY + radius * TAP_Y[tap]) | 0, 0, blocks.height - 1);
        taps[node * TAPS + tap] = landClass[row * blocks.width + column];
      }
    });
  }
  return { lattice, window, home, painted, taps, massif, rock, swell, fray, inlandM };
}
