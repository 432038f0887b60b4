/**
 * The ground as one camera sees it: a quadtree of tiles, cut until a cell is a pixel or two wide. A tile is made when a
 * ray first enters its box, so hidden ground costs nothing and ground out of view still casts its shadows.
 */

import { clamp } from '../../core/math/curves.ts';
import { power } from '../../core/math/power.ts';
import type { Triple } from '../../core/math/rotation.ts';
import { craterIdsAt, type Listed } from '../../layers/craters/ids.ts';
import { type Surface, SurfaceBatch } from '../../surface/surface.ts';
import { type Affine, type Box, mappedBox, united } from './affine.ts';
import { LOOK, writeLooks } from './look.ts';
import { Plants } from './plants.ts';
import { NOTHING } from './records.ts';
import { type Keeper, type Plant, type Rock, Solids } from './solids.ts';
import { between, quartersOf, type Space, type Station, TILE_CELLS, TILE_SIDE, type TileKey } from './space.ts';
import { type Island, islandOf, Tile } from './tile.ts';
import type { Branch, Tree } from './tree.ts';

/** Past this, all is forgotten and made again as it is needed. */
const KEPT_BYTES = 96 * 2 ** 20;
/** The most pixels to a cell where ground faces the camera, and where it is seen nearly edge on. */
const [FACING_PIXELS, GRAZING_PIXELS] = [1.5, 6];
/** The sine of the angle below which ground counts as seen edge on. */
const GRAZING_SINE = 0.09;
const REACH_PER_HEIGHT = 40;
const FINEST_M = 2 ** -12;

/** A tile and what has been worked out for it so far. */
export interface Plot {
  readonly tile: Tile;
  readonly owner: number;
  readonly rocks: readonly Branch[];
  plants: Branch | undefined;
  /** From the camera's space to the tile's. */
  inward: Affine;
  looks?: Int16Array;
  craters?: Float64Array;
  readonly craterRows: Map<number, Listed>;
}

/** From where detail is judged: both eyes of a stereo pair share one, and so see the same ground. */
export interface Viewpoint {
  /** x, y and height. */
  readonly position: Triple;
  readonly station: Station;
  /** Radians. */
  readonly pixelAngle: number;
  /** Multiplies the number of cells across the picture. */
  readonly detail: number;
}

export class World implements Keeper {
  /** By the owner that a hit names. */
  readonly owners: ({ plot: Plot; rock?: Rock; plant?: Plant } | undefined)[] = [undefined];
  /** Of the tree for the viewpoint, in whose station's space rays are given. */
  root = NOTHING;
  /** How far rays go. A plane that repeats is seen half way round, or farther from high up. */
  reachM = Infinity;
  private readonly plots = new Map<string, Plot>();
  private readonly island: Island | undefined;
  private solids: Solids;
  private plants: Plants;
  private viewpoint: Viewpoint | undefined;
  private readonly emptyTop: number;

  constructor(
    readonly surface: Surface,
    readonly space: Space,
    readonly tree: Tree,
  ) {
    this.island = islandOf(surface.ground);
    this.solids = new Solids(this);
    this.plants = new Plants(this);
    this.emptyTop = tree.memory.top;
  }

  /** Starts a view, whose tree then owes nothing to earlier ones. Hits from those may name nothing. */
  lookFrom(viewpoint: Viewpoint): void {
    if (this.tree.memory.top > KEPT_BYTES) {
      this.tree.clear(this.emptyTop);
      this.plots.clear();
      this.owners.length = 1;
      this.solids = new Solids(this);
      this.plants = new Plants(this);
    }
    this.viewpoint = viewpoint;
    const { base, body } = this.surface.ground;
    const periodM = (!body.whole && base?.periodM) || Infinity;
    this.reachM = Math.max(periodM / 2, REACH_PER_HEIGHT * viewpoint.position[2]);
    this.solids.cameraMoved();
    this.root = this.tree.gathered(this.space.rootsAround(viewpoint.position).map((key) => this.open(key))).reference;
  }

  own(thing: { rock: Rock } | { plant: Plant }, tile: Tile): number {
    return this.owners.push({ plot: this.plotAt(tile.key), ...thing }) - 1;
  }

  footprintM(tile: Tile, [x, y, z]: Triple): number {
    const { inward } = this.plotAt(tile.key);
    return Math.hypot(x - inward[3], y - inward[7], z - inward[11]) * (this.viewpoint as Viewpoint).pixelAngle;
  }

  looksOf(plot: Plot): Int16Array {
    if (plot.looks) return plot.looks;
    const looks = this.newLooks();
    this.space.body.scratch.scoped(() =>
      writeLooks(new SurfaceBatch(this.surface, plot.tile.samples(), { width: TILE_SIDE }), looks),
    );
    plot.looks = looks;
    return looks;
  }

  cratersOf(plot: Plot): Float64Array {
    if (plot.craters) return plot.craters;
    const ids = this.tree.memory.array(Float64Array, TILE_SIDE ** 2);
    this.space.body.scratch.scoped(() => craterIdsAt(plot.tile.samples(), this.surface.ground, ids, plot.craterRows));
    plot.craters = ids;
    return ids;
  }

  private newLooks(): Int16Array {
    return this.tree.memory.array(Int16Array, LOOK.length * TILE_SIDE ** 2);
  }

  private plotAt(key: TileKey, isLikelySeen = false): Plot {
    const name = `${key.face} ${key.level} ${key.i} ${key.j}`;
    const known = this.plots.get(name);
    if (known) return known;
    const looks = isLikelySeen ? this.newLooks() : undefined;
    const tile = new Tile(key, this.surface, this.space, this.tree, this.island, looks);
    const plot: Plot = {
      tile,
      owner: this.owners.length,
      rocks: this.solids.on(tile),
      plants: undefined,
      inward: [],
      looks,
      craterRows: new Map(),
    };
    this.owners.push({ plot });
    this.plots.set(name, plot);
    const plants = this.plants.on(tile);
    if (plants.length > 0) plot.plants = this.tree.gathered(plants);
    return plot;
  }

  /** A tile in the camera's space: its rocks and plants, and its mesh if that is fine enough or else its quarters. */
  private open(key: TileKey, isLikelySeen = false): Branch {
    const { tree } = this;
    const { station } = this.viewpoint as Viewpoint;
    const plot = this.plotAt(key, isLikelySeen);
    const { tile, owner } = plot;
    plot.inward = between(station, tile.station);
    const outward = between(tile.station, station);
    const placed = ({ box, reference }: Branch): Branch => ({
      box: mappedBox(outward, box),
      reference: tree.instance(plot.inward, reference, owner),
    });
    const unopened = (quarter: TileKey, index: number): Branch => ({
      box: mappedBox(outward, this.plants.withRoom(tile.quarters[index], tile)),
      reference: tree.link((isShadow) => {
        const isLeaf = this.isFineEnough(plot, tile.quarters[index], tile.spacingM / 2);
        return this.open(quarter, isLeaf && !isShadow).reference;
      }),
    });
    const isLeaf = this.isFineEnough(plot, tile.quarters.reduce(united), tile.spacingM);
    const ground = isLeaf ? placed(tile.mesh) : tree.node(quartersOf(key).map(unopened));
    return tree.node([ground, tree.gathered(plot.rocks.map(placed)), ...(plot.plants ? [placed(plot.plants)] : [])]);
  }

  /** Whether a spacing will do for the part of a tile that is in a box. */
  private isFineEnough({ tile, inward }: Plot, box: Box, spacingM: number): boolean {
    const gaps = [0, 1, 2].map((axis) =>
      Math.max(0, box[2 * axis] - inward[4 * axis + 3], inward[4 * axis + 3] - box[2 * axis + 1]),
    );
    const distanceM = Math.hypot(...gaps);
    // How squarely any of it can face the camera: by the camera's height above it, and by its own slope.
    const sine = gaps[2] / distanceM + tile.reliefM / (2 * TILE_CELLS * tile.spacingM);
    const pixels = clamp(GRAZING_PIXELS * power(GRAZING_SINE / sine, 0.75), FACING_PIXELS, GRAZING_PIXELS);
    const { pixelAngle, detail } = this.viewpoint as Viewpoint;
    return spacingM <= Math.max(FINEST_M, (pixels * distanceM * pixelAngle) / detail || 0);
  }
}
