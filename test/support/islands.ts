import { RADIANS_PER_DEGREE } from '../../src/core/math/curves.ts';
import { draftSample, type ErosionProblem, type Landscape } from '../../src/processes/erosion/erosion.ts';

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

/** The same problem as a draft would pose it. The box must start at the world's corner. */
export function drafted(full: ErosionProblem, coarsening: number): ErosionProblem {
  const width = Math.ceil(full.width / coarsening);
  const height = Math.ceil(full.height / coarsening);
  const sampled = (values: ArrayLike<number>) =>
    Array.from({ length: width * height }, (_, cell) => {
      const x = Math.min(draftSample(cell % width, coarsening), full.width - 1);
      const y = Math.min(draftSample(Math.floor(cell / width), coarsening), full.height - 1);
      return values[y * full.width + x];
    });
  return {
    ...full,
    width,
    height,
    coarsening,
    cellM: full.cellM * coarsening,
    worldColumns: Math.ceil(full.worldColumns / coarsening),
    land: Uint8Array.from(sampled(full.land)),
    upliftMPerYr: Float32Array.from(sampled(full.upliftMPerYr)),
    erodibility: Float32Array.from(sampled(full.erodibility)),
  };
}

/** The share of a draft's rivers that the full solve has within two draft cells or eight of its own, at half their size or more. */
export function sharedRivers(
  full: Landscape,
  fullWidth: number,
  draft: Landscape,
  coarsening: number,
  minAreaM2: number,
) {
  const width = Math.ceil(fullWidth / coarsening);
  const reach = Math.max(2 * coarsening, 8);
  let rivers = 0;
  let shared = 0;
  for (const [cell, areaM2] of draft.areaM2.entries()) {
    if (areaM2 < minAreaM2) continue;
    const middle =
      draftSample(Math.floor(cell / width), coarsening) * fullWidth + draftSample(cell % width, coarsening);
    let largestM2 = 0;
    for (let y = -reach; y <= reach; y++) {
      for (let x = -reach; x <= reach; x++)
        largestM2 = Math.max(largestM2, full.areaM2[middle + y * fullWidth + x] ?? 0);
    }
    rivers++;
    if (largestM2 >= areaM2 / 2) shared++;
  }
  return shared / rivers;
}

/** The lobed island with capes, inlets and islets. */
export const isRaggedIsland = (x: number, y: number): boolean =>
  isLobedIsland(
    x + 0.04 * Math.sin(31 * y + 3 * Math.sin(17 * x)) + 0.015 * Math.sin(90 * y + 40 * x),
    y + 0.04 * Math.sin(37 * x + 3 * Math.sin(13 * y)) + 0.015 * Math.sin(83 * x),
  );

/** A massif on a plain, over three kinds of rock, inside a ragged coast. */
export const PAINTED: IslandOptions = {
  isLand: isRaggedIsland,
  upliftMmYr: (x, y) => 0.02 + 0.23 * Math.exp(-((x - 0.6) ** 2 + (y - 0.45) ** 2) / 0.03),
  kMult: (x, y) => (x + y < 0.9 ? 1.8 : y > 0.6 ? 0.7 : 1),
};

/** How many cells above 0 have no lower neighbour, on a grid that wraps in x. It reads the heights alone. */
export function countPits(heightsM: Float32Array, width: number): number {
  let pits = 0;
  for (let cell = 0; cell < heightsM.length; cell++) {
    const x = cell % width;
    let drains = heightsM[cell] <= 0;
    for (let around = 0; around < 9 && !drains; around++) {
      const next = cell - x + (Math.floor(around / 3) - 1) * width + ((x + (around % 3) - 1 + width) % width);
      drains = heightsM[next] < heightsM[cell];
    }
    if (!drains) pits++;
  }
  return pits;
}
