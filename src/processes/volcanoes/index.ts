/** Volcanoes and craters. They are events and not rates, so they are built on the eroded land, and gullied by age. */
import type { Tile } from '../../core/geometry/grid.ts';
import { threadScratch } from '../../core/kernels/memory.ts';
import { lerp, smoothstep } from '../../core/math/curves.ts';
import { mix } from '../../core/math/hash.ts';
import { unitNoise } from '../cylinder-noise.ts';
import type { Lake } from '../drainage/pits.ts';
import { CLOSED_BASIN, type LandGrid } from '../land.ts';
import { defineProcess, type Fields } from '../process.ts';
import { type Raster, readNoise, valueAt } from '../sampling.ts';
import { forEachUnder, type Stamp, stampsByTile } from '../stamps.ts';
import { blanketAt, bowlM, type Crater, SUMMITS, type VolcanoKind, volcanoAt } from './profiles.ts';

export interface Volcano {
  readonly kind: VolcanoKind;
  readonly peakM: number;
  /** From 0 for a smooth young flank to 1 for one cut by deep ravines. */
  readonly erosion: number;
}

/** One painted patch, about the point furthest inside it. */
export interface Edifice extends Stamp {
  /** The distance in from its edge, negative outside, over a square that reaches `reachM` each way. */
  readonly inwardM: Raster<Float32Array>;
  readonly radiusM: number;
  /** The mean height of the land that it stands on. */
  readonly baseM: number;
  /** How far a crater's blanket reaches beyond its edge, in radii. It ends before the sea. */
  readonly apron: number;
  readonly form: Volcano | Crater;
}

/** Ravines round the flank: how many there are of each size, and how deep. Each size begins further from the top. */
const RAVINES = [
  { round: 2.2, depth: 1, from: 0 },
  { round: 5, depth: 0.42, from: 0.1 },
  { round: 11, depth: 0.17, from: 0.25 },
  { round: 23, depth: 0.06, from: 0.45 },
];
/** The share of a caldera's depth that its lake fills. */
const CALDERA_LAKE = 0.3;
const SQUARE: LandGrid = { width: 1, height: 1, cellM: 1, shape: 'flat' };

/** The cells of a tile under an edifice, with how far out each is, and how deep a ravine it lies in from 0 to about 1. They lie in kernel memory. */
function survey(grid: LandGrid, tile: Tile, edifice: Edifice, seed: number) {
  const { inwardM, radiusM, reachM, form } = edifice;
  const own = mix(seed, Math.round(radiusM));
  const step = Math.max(1, Math.floor(radiusM / grid.cellM / 150));
  const scratch = threadScratch();
  const floats = () => scratch.array(Float64Array, tile.width * tile.height);
  const [wobble, sway] = ['wobble', 'sway'].map((name) =>
    readNoise(
      unitNoise(own, name, radiusM / 4, 5, 0.5),
      grid,
      tile,
      step,
      scratch.array(Float32Array, tile.width * tile.height),
    ),
  );
  const ats = scratch.array(Int32Array, tile.width * tile.height);
  const [outs, x, y, z] = [floats(), floats(), floats(), floats()];
  const isVolcano = 'kind' in form;
  let count = 0;
  forEachUnder(grid, tile, edifice, (at, eastM, southM) => {
    const edgeM = valueAt(inwardM, SQUARE, 0.5 + eastM / (2 * reachM), 0.5 + southM / (2 * reachM));
    if (edgeM <= (isVolcano ? 0 : -0.7 * radiusM)) return;
    const middleM = Math.sqrt(eastM * eastM + southM * southM);
    // A volcano is round at its top whatever its foot is. A crater follows its painted outline.
    const out = isVolcano ? middleM / (middleM + edgeM) : Math.max(0, 1 - edgeM / radiusM);
    // The direction from the middle, turned a little.
    const turn = (0.022 * sway[at]) / (0.35 + out);
    const perLength = 1 / (middleM * Math.sqrt(1 + turn * turn) || 1);
    x[count] = (eastM - turn * southM) * perLength;
    y[count] = (southM + turn * eastM) * perLength;
    outs[count] = out + 0.035 * wobble[at] * Math.min(out, isVolcano ? 0.35 * (1 - out) : 0.4);
    z[count] = 0.3 * outs[count];
    ats[count++] = at;
  });
  const [ravines, values] = [0, 1].map(() => floats().subarray(0, count).fill(0));
  for (const { round, depth, from } of RAVINES) {
    // The zeros of a noise over direction, which changes only slowly with distance, are lines that fork down the flank.
    if (count === 0 || radiusM / round < 3 * grid.cellM) continue;
    unitNoise(own, `ravines ${round}`, 1 / round, 1).addAtPoints(scratch, { x, y, z }, values.fill(0));
    for (let i = 0; i < count; i++) {
      const cut = Math.max(0, 1 - Math.abs(values[i]) / 1.3);
      ravines[i] += depth * cut * cut * smoothstep((outs[i] - from) / 0.2 + 0.5);
    }
  }
  return { ats: ats.subarray(0, count), outs, ravines };
}

function volcanoM(
  { baseM }: Edifice,
  { kind, peakM, erosion }: Volcano,
  groundM: number,
  out: number,
  ravine: number,
): number {
  const { rim } = SUMMITS[kind];
  const up = volcanoAt(kind, out);
  // Ravines start at the rim, are deepest where the flank is steep, and end at its foot.
  const cut = (0.025 + 0.3 * erosion) * ravine * smoothstep((out - 0.6 * rim) / 0.3) * (1.3 - 0.5 * out);
  return lerp(groundM, baseM, smoothstep((1 - out) / 0.4)) + (peakM - baseM) * up * (1 - cut);
}

function craterM({ baseM, apron }: Edifice, crater: Crater, groundM: number, out: number, ravine: number): number {
  const { rim_m, floor_m, rim_at } = crater;
  const isInside = out < 1 - rim_at;
  const share = isInside ? (bowlM(crater, out) - floor_m) / (rim_m - floor_m) : blanketAt(crater, out, apron);
  const gullied = share * (1 - 0.22 * ravine * (1 - share * share));
  if (isInside) return lerp(floor_m, rim_m, gullied);
  return lerp(lerp(groundM, baseM, smoothstep(share)), rim_m, gullied);
}

export function buildTile(
  { land, seed }: { land: Fields<'heightsM' | 'hollows'>; seed: number },
  { tile, stamps }: { tile: Tile; stamps: readonly Edifice[] },
): Lake[] {
  const { grid, heightsM, hollows } = land;
  return stamps.flatMap((edifice) =>
    threadScratch().scoped(() => {
      const { form, baseM } = edifice;
      const { ats, outs, ravines } = survey(grid, tile, edifice, seed);
      const rim = 'kind' in form ? SUMMITS[form.kind].rim : 1 - form.rim_at;
      const holdsLake = 'kind' in form && form.kind === 'caldera';
      const levelM = holdsLake ? lerp(form.peakM, baseM, SUMMITS.caldera.depth * (1 - CALDERA_LAKE)) : 0;
      const wet: number[] = [];
      for (let i = 0; i < ats.length; i++) {
        const at = ats[i];
        const cell = (tile.row + Math.floor(at / tile.width)) * grid.width + tile.column + (at % tile.width);
        const groundM = heightsM[cell];
        if (groundM <= 0) continue;
        heightsM[cell] =
          'kind' in form
            ? volcanoM(edifice, form, groundM, outs[i], ravines[i])
            : craterM(edifice, form, groundM, outs[i], ravines[i]);
        if (outs[i] >= rim) continue;
        hollows[cell] = CLOSED_BASIN;
        if (holdsLake && heightsM[cell] < levelM) wet.push(cell);
      }
      return wet.length > 0
        ? { levelM, cells: Int32Array.from(wet), bedsM: Float32Array.from(wet, (cell) => heightsM[cell]) }
        : [];
    }),
  );
}

/** Returns the lakes in calderas, a piece for each tile. */
export const volcanoes = defineProcess(
  { reads: ['heightsM'], writes: ['heightsM', 'hollows'] },
  async (
    land,
    { edifices, seed }: { edifices: readonly Edifice[]; seed: number },
    { tiles, crew },
  ): Promise<Lake[]> => {
    const items = stampsByTile(land.grid, tiles, edifices).filter(({ stamps }) => stamps.length > 0);
    return (await crew.each(buildTile, { land, seed }, items)).flat();
  },
);
