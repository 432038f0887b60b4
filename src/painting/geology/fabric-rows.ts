/** The fabric of a whole planet, for several threads to fill. */

import { sharedArray } from '../../core/shared-array.ts';
import type { PlanetGrid } from '../shape/grid.ts';
import type { WorldShape } from '../shape/shape.ts';
import { type Fabric, type FabricSettings, sampleFabric, TAPS } from './fabric.ts';

export function emptyFabric(lattice: PlanetGrid): Fabric {
  const { width, height } = lattice;
  const [massif, rock, swell, fray, inlandM] = Array.from({ length: 5 }, () =>
    sharedArray(Float32Array, width * height),
  );
  const [home, painted, taps] = [1, 1, TAPS].map((each) => sharedArray(Uint8Array, each * width * height));
  return {
    lattice,
    window: { column: 0, row: 0, width, height },
    home,
    painted,
    taps,
    massif,
    rock,
    swell,
    fray,
    inlandM,
  };
}

interface FabricJob {
  readonly shape: WorldShape;
  readonly settings: FabricSettings;
  readonly fabric: Fabric;
  readonly fromRow: number;
  readonly toRow: number;
}

export function fabricRows({ shape, settings, fabric, fromRow, toRow }: FabricJob): void {
  const band = sampleFabric(shape, settings, fabric.lattice, {
    ...fabric.window,
    row: fromRow,
    height: toRow - fromRow,
  });
  const first = fromRow * fabric.window.width;
  for (const field of ['home', 'painted', 'massif', 'rock', 'swell', 'fray', 'inlandM'] as const)
    fabric[field].set(band[field], first);
  fabric.taps.set(band.taps, first * TAPS);
}
