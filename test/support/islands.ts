import type { ErosionProblem } from '../../src/hydrology/erosion.ts';
import { RADIANS_PER_DEGREE } from '../../src/math/curves.ts';

type Field = (x: number, y: number) => number;

export interface IslandOptions extends Partial<Omit<ErosionProblem, 'land' | 'erodibility'>> {
  /** Fields take shares of the box's width and height. */
  isLand?: (x: number, y: number) => boolean;
  upliftMmYr?: number | Field;
  kMult?: number | Field;
}

/** A round island with bays and headlands. */
export function isLobedIsland(x: number, y: number): boolean {
  const angle = Math.atan2(y - 0.5, x - 0.5);
  const radius = 0.42 + 0.035 * Math.sin(3 * angle + 1) + 0.025 * Math.sin(5 * angle) + 0.012 * Math.sin(13 * angle);
  return Math.hypot(x - 0.5, y - 0.5) < radius;
}

/** An erosion problem with a manifest's default constants. */
export function island(size: number, options: IslandOptions = {}): ErosionProblem {
  const { isLand = isLobedIsland, upliftMmYr = 0.25, kMult = 1, ...rest } = options;
  const { width = size, height = size, cellM = 8, coarsening = 1 } = rest;
  const sampled = (field: number | Field) =>
    Float32Array.from({ length: width * height }, (_, cell) =>
      typeof field === 'number'
        ? field
        : field(((cell % width) + 0.5) / width, (Math.floor(cell / width) + 0.5) / height),
    );
  return {
    width,
    height,
    cellM,
    coarsening,
    wrapsX: false,
    originColumn: 0,
    originRow: 0,
    worldColumns: rest.wrapsX ? width : 12_500,
    seed: 1,
    land: Uint8Array.from(sampled((x, y) => Number(isLand(x, y)))),
    upliftMPerYr: sampled(upliftMmYr).map((rate) => rate / 1000),
    erodibility: sampled(kMult),
    k: 5e-5,
    m: 0.5,
    n: 1,
    diffusivityM2PerYr: 0.02 * (cellM / coarsening / 8) ** 2,
    reposeDeg: 35,
    criticalAreaM2: 0,
    steps: 1000,
    dtYr: 1500,
    solver: 'multigrid',
    ...rest,
  };
}

/** A slope's tangent over that of a divide without creep, U / (K · cell). */
export const shareOfDivide = (slopeDeg: number, problem: ErosionProblem): number =>
  (Math.tan(slopeDeg * RADIANS_PER_DEGREE) * problem.k * problem.erodibility[0] * problem.cellM) /
  problem.upliftMPerYr[0];
