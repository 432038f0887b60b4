/** Which tiles to draw and which to ask for, and what the ground is like between their nodes. */
import { clamp, lerp } from '../../../core/math/curves.ts';
import { dot, plus, type Triple, times, tripleAt, UP, unit } from '../../../core/math/rotation.ts';
import {
  childrenOf,
  type Layout,
  locate,
  nameOf,
  pointOf,
  rootCount,
  sideOf,
  TILE_CELLS,
  type TileKey,
  withinTile,
} from '../../../outputs/view/layout.ts';
import type { ViewTile } from '../../../outputs/view/tile.ts';

export interface Eye {
  readonly position: Triple;
  /** The point looked at. Ground that is not yet known is taken to be as high. */
  readonly focus: Triple;
  /** The angle that one cell may fill before its tile is split, in radians. */
  readonly cellAngle: number;
  sees(centre: Triple, radiusM: number): boolean;
}

/** The ground on the vertical through a point. */
export interface Spot {
  /** On the mesh, or on the water. */
  readonly position: Triple;
  readonly heightM: number;
  readonly slopeDeg: number;
  readonly spacingM: number;
}

/** Ground out of sight is kept this much coarser, for its shadows and for when the eye turns. */
const UNSEEN_COARSENESS = 5;
const MOST_TILES = 700;

export const lengthOf = (vector: Triple): number => Math.sqrt(dot(vector, vector));
export const upAt = (layout: Layout, point: Triple): Triple => (layout.kind === 'globe' ? unit(point) : UP);

/** Bilinear, in a square of nodes that have `stride` values each. */
function between(values: Float32Array, cells: number, [across, down]: number[], stride = 1, part = 0): number {
  const [i, j] = [across, down].map((share) => clamp(Math.floor(share * cells), 0, cells - 1));
  const along = (row: number) => {
    const at = (row * (cells + 1) + i) * stride + part;
    return lerp(values[at], values[at + stride], across * cells - i);
  };
  return lerp(along(j), along(j + 1), down * cells - j);
}

function positionIn({ positions, meshCells, centre }: ViewTile, shares: number[]): Triple {
  return plus(
    centre,
    tripleAt(
      [0, 1, 2].map((axis) => between(positions, meshCells, shares, 3, axis)),
      0,
    ),
  );
}

export class Quadtree {
  /** In order of last use. */
  private readonly tiles = new Map<string, ViewTile>();
  private readonly roots: TileKey[];
  private drawn = new Set<ViewTile>();

  constructor(readonly layout: Layout) {
    this.roots = Array.from({ length: rootCount(layout) }, (_, root) => ({ root, level: 0, i: 0, j: 0 }));
  }

  add(tile: ViewTile): void {
    this.tiles.set(nameOf(tile.key), tile);
  }

  /** How many times too large a tile's cells look. `above` is the nearest tile around it that is known. */
  private coarseness(key: TileKey, eye: Eye, above: ViewTile | undefined): number {
    const { layout } = this;
    const datum = pointOf(layout, key, 0.5, 0.5);
    let centre = above && positionIn(above, withinTile(above.key, locate(layout, datum)));
    if (!centre || Number.isNaN(centre[2]))
      centre = layout.kind === 'globe' ? times(unit(datum), lengthOf(eye.focus)) : plus(datum, UP, eye.focus[2]);
    const sideM = sideOf(layout, key);
    const toEye = plus(eye.position, centre, -1);
    const [distanceM, overM] = [lengthOf(toEye), dot(toEye, upAt(layout, centre))];
    const isBehind =
      layout.kind === 'globe' && distanceM > 0.2 * layout.radiusM && overM < -0.5 * sideM - 0.3 * distanceM;
    const nearestM = Math.max(1e-6, Math.abs(overM) - 0.3 * sideM, distanceM - 0.6 * sideM);
    // Ground seen from the side is foreshortened, but its hills are not.
    const squeeze = Math.sqrt(clamp((Math.abs(overM) + 0.2 * sideM) / nearestM, 0.4, 1));
    const isSeen = !isBehind && eye.sees(centre, 0.9 * sideM);
    return (squeeze * sideM) / TILE_CELLS / nearestM / eye.cellAngle / (isSeen ? 1 : UNSEEN_COARSENESS);
  }

  /** Tiles that cover all the ground once, as fine as the eye needs. None need be known. */
  cover(eye: Eye, keys = this.roots): TileKey[] {
    return keys.flatMap((key) =>
      key.level < this.layout.lastLevel && this.coarseness(key, eye, undefined) > 1
        ? this.cover(eye, childrenOf(key))
        : key,
    );
  }

  /**
   * The best known tiles that cover all the ground once, and those that would better them, most needed first.
   * Some cover must have been added.
   */
  select(eye: Eye): { drawn: ViewTile[]; wanted: TileKey[] } {
    const wanted: { key: TileKey; need: number }[] = [];
    let inUse = 0;
    /** `isReached` is false beneath a tile that is still awaited, so that detail comes a level at a time. */
    const visit = (key: TileKey, above: ViewTile | undefined, isReached: boolean): ViewTile[] | undefined => {
      const tile = this.use(key);
      if (tile) inUse++;
      const coarseness = this.coarseness(key, eye, tile ?? above);
      const isSplit = coarseness > 1 && key.level < this.layout.lastLevel;
      const hasFiner = this.split.has(nameOf(key));
      let finer: ViewTile[] | undefined;
      if (isSplit ? tile || hasFiner : !tile && hasFiner) {
        const parts = childrenOf(key).map((child) => visit(child, tile ?? above, isSplit));
        if (parts.every(Boolean)) finer = parts.flat() as ViewTile[];
      }
      const isLacking = isSplit ? !tile && !finer : tile?.cells !== TILE_CELLS;
      if (isReached && isLacking) wanted.push({ key, need: (coarseness * TILE_CELLS) / (above?.cells ?? TILE_CELLS) });
      return finer ?? (tile && [tile]);
    };
    this.split = this.ancestors();
    const drawn = this.roots.flatMap((root) => visit(root, undefined, true) ?? []);
    this.drawn = new Set(drawn);
    // Those just used come last. To drop one, though it is not yet drawn, would be to ask for it again without end.
    for (const name of this.tiles.keys()) if (this.tiles.size > Math.max(MOST_TILES, inUse)) this.tiles.delete(name);
    return { drawn, wanted: wanted.sort((a, b) => b.need - a.need).map(({ key }) => key) };
  }

  /** The names of the tiles that have a known one somewhere within them. */
  private split = new Set<string>();

  private ancestors(): Set<string> {
    const names = new Set<string>();
    for (const { key } of this.tiles.values()) {
      for (let up = 1; up <= key.level; up++) {
        const name = nameOf({ root: key.root, level: key.level - up, i: key.i >> up, j: key.j >> up });
        if (names.has(name)) break;
        names.add(name);
      }
    }
    return names;
  }

  private use(key: TileKey): ViewTile | undefined {
    const tile = this.tiles.get(nameOf(key));
    if (tile && this.tiles.delete(nameOf(key))) this.add(tile);
    return tile;
  }

  /** As last selected. There is none beyond a plane's window, or where there is no data. */
  spotUnder(point: Triple): Spot | undefined {
    const place = locate(this.layout, point);
    if (Math.min(place.u, place.v) < 0 || Math.max(place.u, place.v) > 1) return undefined;
    for (let level = 0; level <= this.layout.lastLevel; level++) {
      const [i, j] = [place.u, place.v].map((share) => Math.min(Math.floor(share * 2 ** level), 2 ** level - 1));
      const tile = this.tiles.get(nameOf({ root: place.root, level, i, j }));
      if (!tile || !this.drawn.has(tile)) continue;
      const shares = withinTile(tile.key, place);
      const position = positionIn(tile, shares);
      if (Number.isNaN(position[2])) return undefined;
      const [heightM, slopeDeg] = [tile.heightsM, tile.slopesDeg].map((values) => between(values, tile.cells, shares));
      return { position, heightM, slopeDeg, spacingM: sideOf(this.layout, tile.key) / tile.cells };
    }
    return undefined;
  }

  /** NaN where there is no ground. */
  altitudeOf(point: Triple): number {
    const spot = this.spotUnder(point);
    return spot ? dot(plus(point, spot.position, -1), upAt(this.layout, point)) : Number.NaN;
  }

  /** Where a ray first meets the ground. `scaleM` is about how far off that is expected to be. */
  pick(from: Triple, direction: Triple, scaleM: number): Spot | undefined {
    const altitudeAt = (alongM: number) => this.altitudeOf(plus(from, direction, alongM));
    const reachM = scaleM + 20 * this.layout.rootSideM;
    for (let nearM = 0, altitudeM = altitudeAt(0); nearM < reachM; ) {
      let farM = nearM + Math.max(0.004 * Math.max(nearM, scaleM), 0.4 * altitudeM || 0);
      const wasOver = altitudeM > 0;
      altitudeM = altitudeAt(farM);
      if (wasOver && altitudeM <= 0) {
        for (let halving = 0; halving < 16; halving++) {
          if (altitudeAt((nearM + farM) / 2) > 0) nearM = (nearM + farM) / 2;
          else farM = (nearM + farM) / 2;
        }
        return this.spotUnder(plus(from, direction, farM));
      }
      nearM = farM;
    }
    return undefined;
  }
}
