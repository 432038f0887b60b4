/** What a game maker paints a baked world with: its classes, then snow, sand, rock on steep ground, and rivers. */
import { clamp, RADIANS_PER_DEGREE, smoothstep, wrap } from '../../core/math/curves.ts';
import type { Axes } from '../../core/math/points.ts';
import type { Triple } from '../../core/math/rotation.ts';
import { isLand, type Legend } from '../../painting/settings/legend.ts';
import { APRON, BLOCK, paddedBlocks, STRIDE } from '../../terrain/raster/blocks.ts';
import type { Cells } from '../../terrain/raster/cells.ts';
import type { RiverFeature, Water } from '../../terrain/water.ts';
import type { MaskLayer } from './paint.ts';
import { RiverMask } from './river-mask.ts';

const OWN_LAYERS: MaskLayer[] = [
  { name: 'rock', rgb: [126, 118, 110] },
  { name: 'sand', rgb: [206, 190, 148] },
  { name: 'river', rgb: [92, 134, 168] },
];
const SNOW: MaskLayer = { name: 'snow', rgb: [236, 242, 248] };
const UNPAINTED: Triple = [150, 150, 140];

/** Soil thins between these slopes, which end near its angle of repose. */
const [SOIL_SLOPE, ROCK_SLOPE] = [26, 37].map((degrees) => Math.tan(degrees * RADIANS_PER_DEGREE));
/** Beside the sea, sand gives way to the land's own class by this height. */
const BEACH_M = 3;

/** Letters and digits alone. A digit never follows a letter, as in "v2", which Unreal would take for a tile's index. */
export function fileNameOf(name: string, taken: Set<string>, kind = 'class'): string {
  const words =
    name
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{M}]+|\p{N}+/gu) ?? [];
  const plain = [...words.join('_')].slice(0, 48).join('');
  const isKept = plain !== '' && !/^(con|prn|aux|nul)$/.test(plain) && !taken.has(plain);
  let unique = isKept ? plain : `${plain || 'unnamed'}_${kind}`;
  for (let count = 2; taken.has(unique); count++) unique = `${plain || 'unnamed'}_${kind}_${count}`;
  taken.add(unique);
  return unique;
}

/** A painting's colours are chosen to be told apart, and are brighter than any ground. */
const muted = ([red, green, blue]: readonly number[]): Triple => {
  const toward = (level: number) => Math.round(0.56 * level + 0.08 * (red + green + blue));
  return [toward(red) + 6, toward(green), Math.max(0, toward(blue) - 14)];
};

export interface BakedGround extends Axes {
  readonly spacingM: number;
  readonly heightsM: Float64Array;
  /** The same, with a sample more on every side. */
  readonly aroundM: Float64Array;
  /** What detail adds, from 0 to 1. */
  readonly sand?: Float64Array;
  readonly rock?: Float64Array;
}

export class BakeMasks {
  readonly layers: MaskLayer[];
  /** Of each class. The sea's is sand. */
  private readonly layerOf: number[];
  private readonly rock: number;
  private readonly blocks;
  private readonly rivers: RiverMask;

  constructor(
    { classes }: Legend,
    private readonly cells: Cells,
    private readonly cellM: number,
    rivers: readonly RiverFeature[],
  ) {
    const own = classes.some(({ snow }) => snow) ? [...OWN_LAYERS, SNOW] : OWN_LAYERS;
    const taken = new Set(own.map(({ name }) => name));
    const painted = classes.filter((each) => isLand(each) && !each.snow);
    this.layers = [
      ...painted.map(({ name, rgb }) => ({ name: fileNameOf(name, taken), rgb: muted(rgb ?? UNPAINTED) })),
      ...own,
    ];
    this.rock = painted.length;
    this.layerOf = classes.map((each) =>
      each.snow ? this.rock + 3 : isLand(each) ? painted.indexOf(each) : this.rock + 1,
    );
    this.blocks = paddedBlocks(cells, false);
    this.rivers = new RiverMask(rivers, cells.width * cellM);
  }

  /** The nine cells around each sample vote by the quadratic B-spline, which leaves no steps along a border. */
  private classShares({ xs, ys }: Axes): Float32Array[] {
    const { cells, cellM, layerOf } = this;
    const shares = this.layers.map(() => new Float32Array(xs.length * ys.length));
    const weightsAt = (place: number) => {
      const offset = place - Math.floor(place) - 0.5;
      return [0.5 * (0.5 - offset) ** 2, 0.75 - offset * offset, 0.5 * (0.5 + offset) ** 2];
    };
    const columns = Int32Array.from(xs, (x) => wrap(Math.floor(x / cellM), cells.width));
    const across = Array.from(xs, (x) => weightsAt(x / cellM));
    for (let j = 0, sample = 0; j < ys.length; j++) {
      const row = clamp(Math.floor(-ys[j] / cellM), 0, cells.height - 1);
      const down = weightsAt(-ys[j] / cellM);
      for (let i = 0; i < xs.length; i++, sample++) {
        const block = this.blocks.get(0, (columns[i] / BLOCK) | 0, (row / BLOCK) | 0);
        const corner = ((row % BLOCK) + APRON - 1) * STRIDE + (columns[i] % BLOCK) + APRON - 1;
        let [last, sum] = [block[corner], 0];
        for (let dy = 0; dy < 3; dy++) {
          for (let dx = 0; dx < 3; dx++) {
            const each = block[corner + dy * STRIDE + dx];
            if (each !== last) {
              shares[layerOf[last]][sample] += sum;
              last = each;
              sum = 0;
            }
            sum += down[dy] * across[i][dx];
          }
        }
        shares[layerOf[last | 0]][sample] += sum;
      }
    }
    return shares;
  }

  /** Each layer's share of each sample, and the sea over it. */
  paint(ground: BakedGround): { shares: Float32Array[]; water: Water } {
    const { xs, ys, spacingM, heightsM, aroundM } = ground;
    const shares = this.classShares(ground);
    const [rock, sand, river] = [this.rock, this.rock + 1, this.rock + 2];
    const lay = (layer: number, sample: number, share: number) => {
      if (!(share > 0)) return;
      for (let each = 0; each < shares.length; each++) shares[each][sample] *= 1 - share;
      shares[layer][sample] += share;
    };
    const rivers = this.rivers.sharesOn(ground, spacingM);
    const stride = xs.length + 2;
    for (let j = 0, sample = 0; j < ys.length; j++) {
      for (let i = 0, at = (j + 1) * stride + 1; i < xs.length; i++, at++, sample++) {
        const heightM = heightsM[sample];
        const beach = Math.min(1, 6 * shares[sand][sample]) * smoothstep(2 - (2 * heightM) / BEACH_M);
        if (heightM >= 0) lay(sand, sample, Math.max(beach, ground.sand?.[sample] ?? 0));
        else if (shares[sand][sample] < 1) lay(sand, sample, 1);
        const east = aroundM[at + 1] - aroundM[at - 1];
        const south = aroundM[at + stride] - aroundM[at - stride];
        const slope = Math.sqrt(east * east + south * south) / (2 * spacingM) || 0;
        const steep = smoothstep((slope - SOIL_SLOPE) / (ROCK_SLOPE - SOIL_SLOPE));
        lay(rock, sample, Math.max(steep, ground.rock?.[sample] ?? 0));
        if (heightM >= 0) lay(river, sample, rivers[sample] * (1 - (shares[river + 1]?.[sample] ?? 0)));
      }
    }
    const none = new Float64Array(heightsM.length);
    return { shares, water: { levelsM: none, channels: none } };
  }
}
