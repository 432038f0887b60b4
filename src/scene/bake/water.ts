/** The last layer of a painted world: its rivers, cut into all that came before, and its lakes and sea. */

import { Cache } from '../../core/cache.ts';
import type { Vector } from '../../core/geometry/cube.ts';
import type { Window } from '../../core/geometry/grid.ts';
import { Fractal, geometricOctaves } from '../../core/kernels/noise.ts';
import { smoothstep } from '../../core/math/curves.ts';
import { stream } from '../../core/math/hash.ts';
import type { Points } from '../../core/math/points.ts';
import { channelDepthM } from '../../processes/drainage/drainage-graph.ts';
import { type Cover, SAND, SOIL } from '../../terrain/cover.ts';
import type { Field, FieldName, GroundFields } from '../../terrain/fields.ts';
import type { Ground } from '../../terrain/ground.ts';
import type { Layer } from '../../terrain/layer.ts';
import { MAX_BATCH, Samples } from '../../terrain/samples.ts';
import type { RiverLine, RiverListing, Water } from '../../terrain/water.ts';
import { Carver, type Carving } from './rivers/carve.ts';
import type { RiverLines } from './rivers/lines.ts';
import type { Reach } from './rivers/network.ts';
import { Profiles } from './rivers/profile.ts';
import { shown } from './sheet.ts';
import type { BakeSource } from './source.ts';
import type { StillLevels } from './still-water.ts';

/** Gorges through layers are cut up to this spacing, in cells of the bake. */
const MOST_GORGE_SPACING = 3;
const PLAIN_SEDIMENT_M = 2;
const HUMMOCKS = geometricOctaves(31, 0.2, 8, 0.6);
const REACHES_A_PIECE = 64;

export interface Waters {
  readonly lines: RiverLines;
  readonly still: StillLevels;
}

/** For each of the samples that rivers touch. */
type Shares = Pick<Carving, 'touched' | 'plains' | 'covers'>;

function sharesOf({ touched, plains, covers }: Carving): Shares {
  const shares = {
    touched: touched.slice(),
    plains: new Float32Array(touched.length),
    covers: new Float32Array(touched.length),
  };
  for (let at = 0; at < touched.length; at++) {
    shares.plains[at] = plains[touched[at]];
    shares.covers[at] = covers[touched[at]];
  }
  return shares;
}

/** The share of a field that a flood plain takes away, and the least that it then is on the plain and in the water. */
type Change = Record<'lost' | 'onPlain' | 'inWater', number>;

function applyChange({ lost, onPlain, inWater }: Change, { touched, plains, covers }: Shares, out: Float32Array): void {
  for (let at = 0; at < touched.length; at++) {
    const kept = out[touched[at]] * (1 - lost * plains[at]);
    const least = onPlain * plains[at] + inWater * covers[at];
    out[touched[at]] = Math.max(kept, least);
  }
}

export class WaterLayer implements Layer {
  readonly laysMaterial = true;
  readonly seaLevelM = 0;
  readonly fields: GroundFields;
  private readonly carver: Carver;
  private readonly cellM: number;
  /** What each layer that may cover rivers adds. */
  private readonly dams: ((samples: Samples) => Float32Array)[];
  private readonly hummocks = new Cache<number, { noise: Fractal; mostM: number }>();
  /** For the fields, of each batch still in use. */
  private readonly shares = new WeakMap<Samples, Shares>();

  /** `isLayered` is whether any layer but the detail lies beneath, and `over` those that may dam rivers. */
  constructor(
    private readonly bake: BakeSource,
    private readonly waters: Waters,
    private readonly beneath: Ground,
    private readonly isLayered: boolean,
    over: readonly Layer[],
  ) {
    const { sheet } = bake;
    this.cellM = sheet.grid.cellM;
    this.dams = over.map((layer) => beneath.watch(layer));
    const profiles = new Profiles(sheet, waters.lines.courses, (points) => this.groundAlong(points));
    this.carver = new Carver(waters.lines, profiles, this.cellM);
    this.fields = {
      flow: this.changed('flow', { lost: 1, onPlain: 0, inWater: 1 }),
      wear: this.changed('wear', { lost: 1, onPlain: 0, inWater: 0 }),
      rock: this.changed('rock', { lost: 1, onPlain: 0, inWater: 0 }),
      sediment: this.changed('sediment', { lost: 0, onPlain: PLAIN_SEDIMENT_M, inWater: 0 }),
    };
  }

  costNs(spacingM: number): number {
    return this.waters.lines.winds(spacingM) ? 20 : 2;
  }

  apply(samples: Samples, heights: Float64Array, cover?: Cover): void {
    // Most lone points lie far from any river.
    const isClear = samples.count === 1 && this.waters.lines.winds(samples.spacingM) && !this.carver.mayReach(samples);
    if (!isClear || this.dams.length > 0) this.carve(samples, heights, cover);
  }

  applyWithWater(samples: Samples, heights: Float64Array, cover: Cover | undefined, water: Water): void {
    const carving = this.carve(samples, heights, cover);
    const stillM = this.waters.still(samples);
    const { levelsM, channels } = water;
    for (let i = 0; i < heights.length; i++) {
      const levelM = carving && carving.levelsM[i] > stillM[i] ? carving.levelsM[i] : stillM[i];
      if (!(levelsM[i] > levelM)) levelsM[i] = levelM;
      if (carving && carving.covers[i] > channels[i]) channels[i] = carving.covers[i];
    }
    if (!this.waters.lines.winds(samples.spacingM)) this.waters.lines.cover(samples, channels);
  }

  private carve(samples: Samples, heights: Float64Array, cover?: Cover): Carving | undefined {
    const cells = samples.spacingM / this.cellM;
    const fineness = this.waters.lines.winds(samples.spacingM) ? smoothstep(4 - 4 * cells) : 0;
    if (fineness === 0 && !(this.isLayered && cells <= MOST_GORGE_SPACING)) return undefined;
    const dams = this.dams.map((changeOf) => changeOf(samples));
    for (const dam of dams) for (let i = 0; i < heights.length; i++) heights[i] -= dam[i];
    const carving = this.carver.carve(samples, heights, this.waters.still(samples), fineness);
    const { plains, bars, levelsM, touched } = carving;
    this.roughenPlains(samples, heights, carving);
    for (const dam of dams) {
      for (let i = 0; i < heights.length; i++) {
        heights[i] += dam[i];
        levelsM[i] += Math.min(0, dam[i]);
        if (dam[i] > 0) plains[i] = bars[i] = 0;
      }
    }
    for (let at = 0; cover && at < touched.length; at++) {
      const i = touched[at];
      if (plains[i] > 0) cover.lay(SOIL, i, plains[i] * (1 - smoothstep(4 * cover.values[SAND * cover.count + i])));
      if (bars[i] > 0) cover.lay(SAND, i, bars[i]);
    }
    if (cover) this.shares.set(samples, sharesOf(carving));
    return carving;
  }

  /** Levelling takes the finest relief off a plain, so it gets hummocks of its own. They only rise, and keep out of the water. */
  private roughenPlains(samples: Samples, heights: Float64Array, { plains, covers, touched }: Carving): void {
    if (touched.length === 0) return;
    const { noise, mostM } = this.hummocks.remember(samples.spacingM, () => {
      const octaves = shown(HUMMOCKS, samples.spacingM);
      return {
        noise: new Fractal({ seed: stream(this.bake.meta.seed, 'hummocks'), dimensions: 3, octaves }),
        mostM: octaves.reduce((sum, { amplitude }) => sum + amplitude, 0),
      };
    });
    if (mostM === 0) return;
    const [risesM] = this.bake.sheet.noisesAmong(samples, touched, [noise]);
    for (let at = 0; at < touched.length; at++) {
      const i = touched[at];
      heights[i] += plains[i] * smoothstep(1 - 8 * covers[i]) * Math.max(0, risesM[at] + mostM / 4);
    }
  }

  /** The ground that rivers run over, at the bake's own spacing. */
  private groundAlong({ x, y }: Points) {
    const [groundM, stillM] = [0, 1].map(() => new Float64Array(x.length));
    for (let first = 0; first < x.length; first += MAX_BATCH) {
      this.beneath.scratch.scoped(() => {
        const places = { x: x.subarray(first, first + MAX_BATCH), y: y.subarray(first, first + MAX_BATCH) };
        const samples = new Samples(this.beneath.body, places, this.cellM);
        const heights = this.beneath.evaluate(samples);
        for (const dam of this.dams.map((changeOf) => changeOf(samples)))
          for (let i = 0; i < heights.length; i++) heights[i] -= dam[i];
        groundM.set(heights, first);
        stillM.set(this.waters.still(samples), first);
      });
    }
    return { groundM, stillM };
  }

  /** A field of the ground beneath, as rivers change it. */
  private changed(name: FieldName, change: Change): Field {
    const under = this.beneath.field(name);
    return (samples, out) => {
      if (under) under(samples, out);
      else out.fill(0);
      if (!this.waters.lines.winds(samples.spacingM)) {
        if (name === 'flow') this.waters.lines.cover(samples, out);
        return;
      }
      applyChange(change, this.shares.get(samples) ?? this.sharesAt(samples), out);
    };
  }

  private sharesAt(samples: Samples) {
    const shares = samples.scratch.scoped(() =>
      sharesOf(this.carve(samples, this.beneath.evaluate(samples)) as Carving),
    );
    this.shares.set(samples, shares);
    return shares;
  }

  readonly rivers = ({ minX, minY, maxX, maxY }: Window, spacingM: number): RiverListing => {
    const { sheet, rivers } = this.bake;
    const [column, row] = [sheet.columnAt(minX), sheet.rowAt(maxY)];
    const tile = { column, row, width: (maxX - minX) / (sheet.xAt(1) - sheet.xAt(0)), height: sheet.rowAt(minY) - row };
    const found = new Map<Reach, number>();
    rivers.forEachNear(
      tile,
      () => 0,
      (reach, shift) => void ((found.has(reach) && shift !== 0) || found.set(reach, shift)),
    );
    const lines = [...found].map(
      ([reach, shift]) =>
        () =>
          this.lineOf(reach, spacingM, minX - sheet.xAt(column - shift)),
    );
    return {
      expectedCount: lines.length,
      pieceCount: () => Math.ceil(lines.length / REACHES_A_PIECE),
      piece: (index) => lines.slice(index * REACHES_A_PIECE, (index + 1) * REACHES_A_PIECE).map((line) => line()),
    };
  };

  private lineOf(reach: Reach, spacingM: number, eastward: number): RiverLine {
    const { sheet } = this.bake;
    const { lines } = this.waters;
    const { cells, channel } = lines.courses.of(reach);
    const { columns, rows, places } = lines.winds(spacingM) ? channel : { ...cells, places: undefined };
    const points = Array.from(
      rows,
      (row, i): Vector => [
        sheet.xAt(columns[i]) + eastward,
        sheet.yAt(row),
        this.carver.levelAt(reach, places?.[i] ?? i),
      ],
    );
    const { areaM2, order, widthM } = reach;
    return { points, areaM2, order, widthM, depthM: channelDepthM(areaM2) };
  }
}
