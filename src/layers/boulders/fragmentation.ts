/** Worn boulders crack into pieces, which then scatter. */
import { boundsOf } from '../../core/geometry/triangle-mesh.ts';
import { isOn } from '../../core/input/conditions.ts';
import { group, integer, number, type Parsed, share, when } from '../../core/input/fields.ts';
import { lerp } from '../../core/math/curves.ts';
import { mix, mixWide, stream, uniform } from '../../core/math/hash.ts';
import { dot, plus, stretched, type Triple, times, unit } from '../../core/math/rotation.ts';
import type { Model } from '../../formats/mesh/model.ts';
import { checkOrder } from '../shared/check-order.ts';
import { clipped, type HalfSpace } from './shapes/clip.ts';

export const fragmentationSchema = group('Fragmentation', {
  ...when(isOn('split_wear', 1), {
    min_diameter: number({ default: 1, above: 0, unit: 'm' }, 'Narrower boulders stay whole.'),
  }),
  split_wear: share(1, 'The wear at which a boulder cracks. At 1 none does.'),
  ...when(isOn('split_wear', 1), {
    rubble_wear: share(1, 'The wear at which the cracks are fully open, and the pieces start to scatter.'),
    min_pieces: integer({ default: 2, min: 2, max: 12 }, 'The fewest pieces.'),
    max_pieces: integer({ default: 5, min: 2, max: 12 }, 'The most.'),
    gap_ratio: number({ default: 0.04, min: 0 }, 'How far each piece moves out as the cracks open, in diameters.'),
    ...when(isOn('rubble_wear', 1), {
      spread_ratio: number({ default: 0.6, min: 0 }, 'How much farther it may scatter, in diameters.'),
    }),
    slab_share: share(0.7, 'The share that break into slices, rather than wedges around the middle.'),
  }),
});

export interface Piece {
  readonly index: number;
  /** The cracks around it. */
  readonly cell: HalfSpace[];
  /** The middle of its box while it is still part of its parent. */
  readonly middle: Triple;
  /** Metres east and north of its parent's centre, once it has moved. */
  readonly place: Triple;
  readonly turn: number;
  readonly lengthM: number;
  readonly heightM: number;
}

const DIRECTIONS: Triple[] = Array.from({ length: 8 }, (_, step) => towards((Math.PI * step) / 8));

function towards(azimuth: number): Triple {
  return [Math.cos(azimuth), Math.sin(azimuth), 0];
}

/** The least and greatest of p · direction over the vertices. */
export function extentAlong({ positions }: Model, [x, y, z]: Triple): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (let at = 0; at < positions.length; at += 3) {
    const along = positions[at] * x + positions[at + 1] * y + positions[at + 2] * z;
    if (along < low) low = along;
    if (along > high) high = along;
  }
  return [low, high];
}

export class Fragmentation {
  readonly isOn: boolean;
  /** No piece's centre is farther from its parent's, in the parent's diameters, beyond the parent's own radius. */
  readonly strayPerDiameter: number;
  private readonly seed: number;

  constructor(
    private readonly config: Parsed<typeof fragmentationSchema>,
    seed: number,
  ) {
    checkOrder(config, 'split_wear', 'rubble_wear');
    checkOrder(config, 'min_pieces', 'max_pieces');
    this.isOn = config.split_wear < 1;
    this.strayPerDiameter = config.gap_ratio + config.spread_ratio;
    this.seed = stream(seed, 'boulder fragments');
  }

  breaks(diameterM: number, wear: number): boolean {
    return this.isOn && diameterM >= this.config.min_diameter && wear >= this.config.split_wear;
  }

  /** From 0, while the pieces still fit together, to 1 at full wear. */
  scatterOf(wear: number): number {
    const { rubble_wear } = this.config;
    return wear > rubble_wear ? (wear - rubble_wear) / (1 - rubble_wear) : 0;
  }

  /** Cuts a boulder, as it lies, along the upright planes halfway between seed points. */
  piecesOf(parent: Model, id: number, diameterM: number, wear: number): Piece[] {
    const { split_wear, rubble_wear, gap_ratio, spread_ratio } = this.config;
    const opening = wear >= rubble_wear ? 1 : (wear - split_wear) / (rubble_wear - split_wear);
    const scatter = this.scatterOf(wear);
    const hash = mixWide(this.seed, id);
    const seeds = this.seedsIn(parent, mix(hash, -1));
    return seeds.flatMap((seed, index) => {
      const cell = seeds
        .filter((other) => other !== seed)
        .map((other) => {
          const normal = unit(plus(other, seed, -1));
          return { normal, distance: dot(normal, plus(other, seed)) / 2 };
        })
        .sort((one, other) => one.distance - dot(one.normal, seed) - (other.distance - dot(other.normal, seed)));
      const piece = cell.reduce(clipped, parent);
      if (piece.triangles.length === 0) return [];
      const { min, max } = boundsOf(piece.positions);
      const middle = times(plus(min, max), 0.5);
      const widths = DIRECTIONS.map((direction) => extentAlong(piece, direction)).map(([low, high]) => high - low);
      const draw = (what: number) => uniform(mix(mix(hash, index), what));
      // In proportion to its distance, or slices on one side would move as one and stay shut.
      const outward = times(seed, 1 / Math.max(...seeds.map((other) => Math.hypot(...other))));
      const cracked = plus(stretched(middle, [1, 1, 0]), outward, diameterM * opening * gap_ratio);
      const away = towards(Math.atan2(seed[1], seed[0]) + (draw(2) - 0.5) * (Math.PI / 2));
      const place = plus(cracked, away, diameterM * scatter * spread_ratio * (0.5 + 0.5 * draw(0)));
      const heightM = max[2] - min[2];
      const lengthM = Math.min(diameterM, Math.max(heightM, ...widths));
      return { index, cell, middle, place, turn: scatter * Math.PI * (2 * draw(1) - 1), lengthM, heightM };
    });
  }

  private seedsIn(parent: Model, hash: number): Triple[] {
    const { min_pieces, max_pieces, slab_share } = this.config;
    const count = Math.floor(lerp(min_pieces, max_pieces + 1, uniform(mix(hash, 0))));
    const azimuth = 2 * Math.PI * uniform(mix(hash, 1));
    const isSliced = uniform(mix(hash, 2)) < slab_share;
    const [start, end] = extentAlong(parent, towards(azimuth));
    return Array.from({ length: count }, (_, index) => {
      const jitter = (what: number) => 2 * uniform(mix(mix(hash, 3 + index), what)) - 1;
      if (isSliced) {
        // A little off the line, so that the cracks are not quite parallel.
        const along = times(towards(azimuth), lerp(start, end, (index + 0.5 + 0.2 * jitter(0)) / count));
        return plus(along, towards(azimuth + Math.PI / 2), (0.12 * jitter(1) * (end - start)) / count);
      }
      const direction = towards(azimuth + (2 * Math.PI * (index + 0.15 * jitter(0))) / count);
      return times(direction, extentAlong(parent, direction)[1] * (0.425 + 0.075 * jitter(1)));
    });
  }
}
