import { Cache } from '../../core/cache.ts';
import type { Window } from '../../core/geometry/grid.ts';
import { lerp } from '../../core/math/curves.ts';
import { idFrom, mix, uniform } from '../../core/math/hash.ts';
import type { Body, Disc } from '../../terrain/bodies/body.ts';
import { CellCache } from '../../terrain/cell-cache.ts';
import type { FeatureSource } from '../../terrain/features/source.ts';
import { DIAMETER, FeatureTable, FIRST_OWN_COLUMN, ID, X, Y } from '../../terrain/features/table.ts';
import type { Habitat, HabitatReader } from '../../terrain/habitat.ts';
import { MAX_BATCH, Samples } from '../../terrain/samples.ts';
import type { SpeciesConfig } from './schema.ts';
import { type Block, Sites } from './sites.ts';
import { addShares, chancesOf, type Species } from './species.ts';

/** Its place among the layer's species; a multiple of that one's size; radians anticlockwise from east. */
export const SPECIES = FIRST_OWN_COLUMN;
export const SCALE = FIRST_OWN_COLUMN + 1;
export const YAW = FIRST_OWN_COLUMN + 2;
const GROUND = FIRST_OWN_COLUMN + 3;
/** The flags of its square's corners. */
const DOUBTS = FIRST_OWN_COLUMN + 4;
const STRIDE = FIRST_OWN_COLUMN + 5;

/** Sites are thinned until they are at least this many samples apart. */
const LEAST_SAMPLES = 3;
/** Flags of a node: on finer ground a river may wind here, or any water stand; or nothing may stand near it. */
const [BY_RIVER, BY_WATER, BARRED] = [1, 2, 4];
/** Ground less than this above a lake or the sea, or this far from a river, is in doubt. */
const [NEAR_WATER_M, NEAR_RIVER_M] = [0.6, 190];
/** Nothing stands nearer than this to a river's edge, nor than the spacing. */
const BANK_M = 2;
/** A count is estimated from this many places along each side. With fewer, blurs would read far beyond the window. */
const SURVEY_SIDE = 256;

export type Plant = {
  x: number;
  y: number;
  ground: number;
  species: string;
  height: number;
  width: number;
  yaw: number;
  id: number;
};

/** A disc around a window. The search may then pass over what lies outside that. */
type WindowDisc = Disc & { readonly window?: Window };

/** The plants and props of one layer. What stands at a site is judged from the ground at the sites' own spacing. */
export class PlantField implements FeatureSource {
  readonly kind = 'plants';
  private readonly sites: Sites;
  private readonly blocks: CellCache<FeatureTable>[] = [];
  private readonly counts = new Cache<string, number>();

  constructor(
    private readonly body: Body,
    readonly species: readonly Species[],
    private readonly configs: readonly SpeciesConfig[],
    private readonly spacingM: number,
    seed: number,
    private readonly habitatOf: HabitatReader,
  ) {
    this.sites = new Sites(body, spacingM, seed);
  }

  private levelAt(spacingM: number): number {
    return Math.max(0, Math.ceil(Math.log2((LEAST_SAMPLES * spacingM) / this.spacingM) - 1e-9));
  }

  near(disc: WindowDisc, spacingM: number): FeatureTable {
    const { sites, body } = this;
    const [found, level, { window }] = [new FeatureTable(STRIDE), this.levelAt(spacingM), disc];
    if (level > sites.depth) return found;
    this.blocks[level] ??= new CellCache(
      ({ values }) => values.byteLength,
      (face, column, row) => this.grow(sites.blockAt(face, level, column, row)),
    );
    const mayHold = (x: number, y: number, halfSideM: number) =>
      !(window && body.isRectilinear) ||
      (Math.max(window.minX - x, x - window.maxX) * body.metresPerX <= halfSideM &&
        Math.max(window.minY - y, y - window.maxY) * body.metresPerUnit <= halfSideM);
    const search = { disc, aboveM: 0, reachPerDiameter: 0 };
    sites.cover(
      disc,
      level,
      (face, column, row) => found.collect(this.blocks[level].get(face, column, row), search),
      mayHold,
    );
    // The ground under those outside the window would be worked out for them alone.
    found.retain((at) => mayHold(found.values[at + X], found.values[at + Y], this.spacingM));
    const wet = new Set<number>();
    for (const doubt of [BY_RIVER, BY_WATER]) {
      const doubtful = found.filtered((at) => (found.values[at + DOUBTS] & doubt) > 0);
      this.visitGround(doubtful, spacingM, (under, sample, at) => {
        const isWet =
          doubt === BY_RIVER
            ? (under.field('river_distance') as Float32Array)[sample] < Math.max(BANK_M, spacingM)
            : under.water && (under.water.levelsM[sample] > under.heights[sample] || under.water.channels[sample] > 0);
        if (isWet) wet.add(doubtful.values[at + ID]);
      });
    }
    return wet.size > 0 ? found.retain((at) => !wet.has(found.values[at + ID])) : found;
  }

  /** A plant belongs where its stem is, give or take rounding. */
  reachM(): number {
    return 1e-6;
  }

  expectedCount(window: Window, spacingM: number): number {
    const perM2 = this.sitesPerM2(spacingM);
    const areaM2 = this.body.areaM2(window);
    return (
      perM2 && perM2 * areaM2 * this.counts.remember(JSON.stringify(window), () => this.shareTakenIn(window, areaM2))
    );
  }

  sitesPerM2(spacingM: number): number {
    const level = this.levelAt(spacingM);
    return level > this.sites.depth ? 0 : 1 / (this.spacingM * 2 ** level) ** 2;
  }

  survey(table: FeatureTable, spacingM: number): void {
    this.visitGround(table, spacingM, ({ heights }, sample, at) => {
      table.values[at + GROUND] = heights[sample];
    });
  }

  record({ values }: FeatureTable, at: number) {
    const { name, heightM } = this.species[values[at + SPECIES]];
    const [x, y, ground, width, yaw, id] = [X, Y, GROUND, DIAMETER, YAW, ID].map((column) => values[at + column]);
    return { x, y, ground, species: name, height: heightM * values[at + SCALE], width, yaw, id } satisfies Plant;
  }

  private visitGround(
    table: FeatureTable,
    spacingM: number,
    visit: (under: Habitat, sample: number, at: number) => void,
  ) {
    const [x, y] = [table.column(X), table.column(Y)];
    for (let first = 0; first < x.length; first += MAX_BATCH) {
      this.body.scratch.scoped(() => {
        const places = { x: x.subarray(first, first + MAX_BATCH), y: y.subarray(first, first + MAX_BATCH) };
        const under = this.habitatOf(new Samples(this.body, places, spacingM));
        for (let sample = 0; sample < places.x.length; sample++) visit(under, sample, (first + sample) * STRIDE);
      });
    }
  }

  /** For each species, the chance that a site at each sample has it or one before it. */
  private runningChances(habitat: Habitat): Float32Array[] {
    let before: Float32Array | undefined;
    return this.configs.map((config) => {
      const chances = this.body.scratch.array(Float32Array, habitat.heights.length);
      chancesOf(config, habitat, chances);
      if (before) addShares(chances, 1, before);
      before = chances;
      return chances;
    });
  }

  private shareTakenIn({ minX, minY, maxX, maxY }: Window, areaM2: number): number {
    const across = (from: number, to: number) =>
      Float64Array.from({ length: SURVEY_SIDE }, (_, step) => lerp(from, to, (step + 0.5) / SURVEY_SIDE));
    const pitchM = Math.max(this.spacingM, Math.sqrt(areaM2) / SURVEY_SIDE);
    return this.body.scratch.scoped(() => {
      const samples = new Samples(this.body, { xs: across(minX, maxX), ys: across(maxY, minY) }, pitchM);
      const habitat = this.habitatOf(samples, SURVEY_SIDE);
      const { heights, water } = habitat;
      const isDry = (i: number) => !Number.isNaN(heights[i]) && !(water && water.levelsM[i] > heights[i]);
      const chances = this.runningChances(habitat).at(-1) as Float32Array;
      return chances.reduce((sum, chance, i) => sum + (isDry(i) ? Math.min(1, chance) : 0), 0) / chances.length;
    });
  }

  /** The corners of a block's squares, and a ring more for their slopes. */
  private nodesOf(block: Block): Samples {
    const { body, sites } = this;
    const [width, placed] = [block.side + 3, new Float64Array(5)];
    const coordinate = (axis: number, u: number, v: number) => {
      sites.place(block, u - 1, v - 1, placed, 0);
      return placed[axis];
    };
    const places = body.isRectilinear
      ? {
          xs: new Float64Array(width).map((_, u) => coordinate(X, u, 0)),
          ys: new Float64Array(width).map((_, v) => coordinate(Y, 0, v)),
        }
      : {
          x: new Float64Array(width * width).map((_, node) => coordinate(X, node % width, Math.floor(node / width))),
          y: new Float64Array(width * width).map((_, node) => coordinate(Y, node % width, Math.floor(node / width))),
        };
    return new Samples(body, places, sites.squareM * 2 ** block.level);
  }

  /** A road shows at the nearest node however narrow it is. */
  private flagsOf(habitat: Habitat): Uint8Array {
    const { heights, water } = habitat;
    const [roads, riversM, levelsM] = (['road', 'river_distance', 'water_level'] as const).map((name) =>
      habitat.field(name),
    );
    const flags = new Uint8Array(heights.length);
    for (let i = 0; i < flags.length; i++) {
      if (Number.isNaN(heights[i]) || (roads && roads[i] > 0) || (water && water.levelsM[i] > heights[i]))
        flags[i] = BARRED;
      if (water && !(riversM && levelsM && heights[i] - levelsM[i] > NEAR_WATER_M)) flags[i] |= BY_WATER;
      if (riversM && riversM[i] < NEAR_RIVER_M) flags[i] |= BY_RIVER;
    }
    return flags;
  }

  private grow(block: Block): FeatureTable {
    const { sites, species, configs } = this;
    const [table, width] = [new FeatureTable(STRIDE), block.side + 3];
    this.body.scratch.scoped(() => {
      const nodes = this.nodesOf(block);
      const habitat = this.habitatOf(nodes, width);
      const flags = this.flagsOf(habitat);
      if (flags.every((flag) => flag & BARRED)) return;
      const chances = this.runningChances(habitat);
      const totals = chances[chances.length - 1];
      const between = (values: Float32Array, node: number, east: number, up: number) =>
        lerp(
          lerp(values[node], values[node + 1], east),
          lerp(values[node + width], values[node + width + 1], east),
          up,
        );
      sites.forEach(block, (u, v, hash, twin) => {
        const node = (Math.floor(v) + 1) * width + Math.floor(u) + 1;
        const doubts = flags[node] | flags[node + 1] | flags[node + width] | flags[node + width + 1];
        if (doubts & BARRED) return;
        const total = between(totals, node, u % 1, v % 1);
        const draw = uniform(mix(hash, 2)) * Math.max(1, total);
        if (!(draw < total)) return;
        let index = 0;
        while (draw >= between(chances[index], node, u % 1, v % 1)) index++;
        const at = table.add();
        const { values } = table;
        sites.place(block, u, v, values, at);
        values[at + ID] = idFrom(twin, hash);
        values[at + SPECIES] = index;
        values[at + SCALE] = 1 + configs[index].variation * (2 * uniform(mix(hash, 3)) - 1);
        values[at + DIAMETER] = species[index].widthM * values[at + SCALE];
        values[at + YAW] = 2 * Math.PI * uniform(mix(hash, 4));
        values[at + DOUBTS] = doubts;
        if (uniform(mix(hash, 5)) >= sites.shareAt(values, at)) table.dropLast();
      });
    });
    return table.compact();
  }
}

/** The species of a source of plants, which a mask or a region may have wrapped. */
export const speciesIn = (source: FeatureSource): readonly Species[] =>
  ((source.whole ?? source) as PlantField).species;

export const sitesPerM2 = (source: FeatureSource, spacingM: number): number =>
  ((source.whole ?? source) as PlantField).sitesPerM2(spacingM);

/** The plants of a source that stand in a window. Its east and north edges belong to the next one. */
export function plantsWithin(source: FeatureSource, body: Body, window: Window, spacingM: number): FeatureTable {
  const disc: WindowDisc = { ...body.discAround(window), window };
  const [table, nearest] = [source.near(disc, spacingM), new Float64Array(2)];
  return table.retain((at) => {
    const x = table.values[at + X];
    const y = table.values[at + Y];
    body.nearestIn(window, x, y, nearest);
    const isInside = body.distanceM(x, y, nearest[0], nearest[1]) <= source.reachM(table, at);
    return isInside && nearest[0] < window.maxX && y < window.maxY;
  });
}
