/** Boulders as the solids that rays hit. Each belongs to one tile, whose spacing is about its diameter. */
import type { TriangleMesh } from '../../core/geometry/triangle-mesh.ts';
import type { Points } from '../../core/math/points.ts';
import { applied, composed, type Matrix, plus, stretched, type Triple, tripleAt } from '../../core/math/rotation.ts';
import type { Model, Placed } from '../../formats/mesh/model.ts';
import { HEIGHT } from '../../layers/boulders/columns.ts';
import { BoulderField } from '../../layers/boulders/field.ts';
import { type Gradient, gradientsAcross, LEVEL } from '../../layers/boulders/gradient.ts';
import { type Surface, SurfaceBatch } from '../../surface/surface.ts';
import { FRAME, Frame } from '../../terrain/bodies/body.ts';
import type { FeatureSource } from '../../terrain/features/source.ts';
import { DIAMETER, type FeatureTable, ID, MAP, X, Y } from '../../terrain/features/table.ts';
import type { Ground } from '../../terrain/ground.ts';
import { MAX_BATCH, Samples } from '../../terrain/samples.ts';
import { groundUnderBoulders } from '../placed-boulders.ts';
import { type Affine, affine, inverted, padded, transposed } from './affine.ts';
import { LOOK, writeLooks } from './look.ts';
import { NOTHING } from './records.ts';
import { type Space, seenFrom } from './space.ts';
import type { Tile } from './tile.ts';
import type { Branch, Tree } from './tree.ts';

/** A tile holds the boulders from this many spacings across to twice as many. */
const LEAST_SAMPLES = 0.75;
/** They stand on the ground at this share of its spacing, which finer ground then hardly leaves. */
const STANDING_SHARE = 1 / 4;
/** Boulders with a shape of their own are cut no finer than this many cells across, unless they fill more pixels. */
const ROUGH_CELLS = 8;

interface Layer {
  readonly source: FeatureSource;
  readonly field: BoulderField;
  readonly under: Ground;
}

/** A mesh in the tree, with a normal at each vertex. */
export interface Solid extends TriangleMesh {
  readonly reference: number;
  readonly normals: Float32Array;
}

export interface Boulder {
  readonly tile: Tile;
  readonly layer: Layer;
  readonly values: Float64Array;
  readonly at: number;
  readonly groundM: number;
  /** Where its centre meets the ground, in the tile's space. */
  readonly foot: Triple;
  readonly gradient: Gradient;
  /** The looks of all of its tile's boulders, and where its own starts. */
  readonly looks: () => Int16Array;
  readonly lookAt: number;
}

/** A boulder that has been given its shape. */
export interface Rock extends Boulder {
  readonly solid: Solid;
  /** From the tile's space to the solid's. */
  readonly inward: Affine;
}

export interface Plant {
  readonly id: number;
  readonly model: Model;
  /** From the tile's space to the model's. */
  readonly inward: Affine;
}

/** What rocks and plants need of the world that holds them. */
export interface Keeper {
  readonly tree: Tree;
  readonly space: Space;
  readonly surface: Surface;
  /** The number by which hits name a rock or a plant of a tile. */
  own(thing: { rock: Rock } | { plant: Plant }, tile: Tile): number;
  /** The width of a pixel at a point of a tile, in the frame being drawn. */
  footprintM(tile: Tile, point: Triple): number;
}

export class Solids {
  private readonly layers: Layer[];
  private readonly shared = new Map<TriangleMesh, Solid>();
  /** What was built to suit the camera's place, and how to have it built again. */
  private suited: (() => void)[] = [];
  private readonly frame = new Frame();

  constructor(private readonly keeper: Keeper) {
    const { ground } = keeper.surface;
    this.layers = ground.layers.flatMap(({ features = [] }, index) =>
      features.flatMap((source) => {
        const field = source.whole ?? source;
        return field instanceof BoulderField ? [{ source, field, under: groundUnderBoulders(ground, index) }] : [];
      }),
    );
  }

  cameraMoved(): void {
    for (const forget of this.suited.splice(0)) forget();
  }

  /** A tile's boulders, in its space. A face of a whole body also holds all larger ones. */
  on(tile: Tile): Branch[] {
    const { space } = this.keeper;
    const leastM = LEAST_SAMPLES * tile.spacingM;
    const isRoot = space.body.whole && tile.key.level === 0;
    return this.layers.flatMap((layer) => {
      const { source, field } = layer;
      const table = source.near(tile.disc, leastM / field.fade.cutoffM(1));
      const isOwn = (at: number) => {
        const { values } = table;
        if (values[at + DIAMETER] <= leastM || (values[at + DIAMETER] > 2 * leastM && !isRoot)) return false;
        return space.holds(tile.key, values[at + MAP], values[at + MAP + 1], values[at + MAP + 2]);
      };
      return this.stand(tile, layer, table.filtered(isOwn));
    });
  }

  private stand(tile: Tile, layer: Layer, table: FeatureTable): Branch[] {
    if (table.count === 0) return [];
    const { space, tree, surface } = this.keeper;
    const { values, stride } = table;
    const spacingM = STANDING_SHARE * tile.spacingM;
    const centres = { x: table.column(X), y: table.column(Y) };
    const groundsM = layer.under.heightsAt(centres, spacingM);
    const heightsAt = (points: Points) => layer.under.heightsAt(points, spacingM);
    const gradients = layer.field.standsLevel
      ? Array.from(groundsM, () => LEVEL)
      : gradientsAcross(space.body, centres, table.column(DIAMETER), heightsAt);
    let known: Int16Array | undefined;
    const looks = () => {
      known ??= looksOnRocks(surface, centres.x, centres.y, tile.spacingM);
      return known;
    };
    return gradients.flatMap((gradient, row) => {
      const [at, groundM] = [row * stride, groundsM[row]];
      if (Number.isNaN(groundM)) return [];
      const foot = seenFrom(tile.station, space.stationAt([centres.x[row], centres.y[row], groundM]).origin);
      const boulder = { tile, layer, values, at, groundM, foot, gradient, looks, lookAt: row * LOOK.length };
      const diameterM = values[at + DIAMETER];
      const radiusM = Math.max(layer.field.radiusOf(values, at) * diameterM, values[at + HEIGHT]);
      const box = padded(
        foot.flatMap((middle) => [middle, middle]),
        radiusM,
        radiusM,
        1.5 * radiusM,
      );
      const link: number = tree.link(() => this.shape(boulder, link));
      return [{ box, reference: link }];
    });
  }

  private shape(boulder: Boulder, link: number): number {
    const { tree } = this.keeper;
    const { tile, layer, values, at, foot, gradient } = boulder;
    const { rocks } = layer.field;
    let placed: Placed;
    let solid: Solid | undefined;
    if (rocks.sharedKeyOf(values, at) === undefined) {
      const pixels = values[at + DIAMETER] / this.keeper.footprintM(tile, foot);
      placed = rocks.solidOf(values, at, gradient, Math.max(ROUGH_CELLS, pixels));
      this.suited.push(() => tree.relink(link, () => this.shape(boulder, link)));
    } else {
      placed = rocks.solidOf(values, at, gradient);
      solid = this.shared.get(placed.model) ?? this.solidOf(placed.model);
      this.shared.set(placed.model, solid);
    }
    if (placed.model.triangles.length === 0) return NOTHING;
    solid ??= this.solidOf(placed.model);
    const turn = this.turnInto(tile, values[at + X], values[at + Y]);
    const rows = composed(placed.rotation, turn).map((row) => stretched(row, placed.scale)) as unknown as Matrix;
    const inward = inverted(affine(rows, plus(foot, applied(turn, placed.offset))));
    return tree.instance(inward, solid.reference, this.keeper.own({ rock: { ...boulder, solid, inward } }, tile));
  }

  /** From east, north and up at a place to a tile's axes. */
  private turnInto({ station }: Tile, x: number, y: number): Matrix {
    const { space } = this.keeper;
    if (!space.body.whole) return composed(transposed(space.stationAt([x, y, 0]).axes), station.axes);
    space.body.setFrame(x, y, this.frame);
    const [east, north, up] = [FRAME.east, FRAME.north, FRAME.up].map((at) => tripleAt(this.frame.values, at / 3));
    return composed(transposed([east, north, up]), station.axes);
  }

  private solidOf(mesh: TriangleMesh): Solid {
    const { positions, triangles } = mesh;
    const [normals, face] = [new Float32Array(positions.length), new Float64Array(3)];
    for (let triangle = 0; triangle < triangles.length / 3; triangle++) {
      writeFaceNormal(mesh, triangle, face);
      for (let corner = 3 * triangle; corner < 3 * triangle + 3; corner++)
        for (let axis = 0; axis < 3; axis++) normals[3 * triangles[corner] + axis] += face[axis];
    }
    return { positions, triangles, normals, reference: this.keeper.tree.mesh(mesh).reference };
  }
}

export const idOf = ({ values, at }: Boulder): number => values[at + ID];

/** Its length is twice the triangle's area. */
export function writeFaceNormal({ positions: p, triangles }: TriangleMesh, triangle: number, out: Float64Array): void {
  const a = 3 * triangles[3 * triangle];
  const b = 3 * triangles[3 * triangle + 1];
  const c = 3 * triangles[3 * triangle + 2];
  for (let axis = 0; axis < 3; axis++) {
    const next = (axis + 1) % 3;
    const last = (axis + 2) % 3;
    out[axis] =
      (p[b + next] - p[a + next]) * (p[c + last] - p[a + last]) -
      (p[b + last] - p[a + last]) * (p[c + next] - p[a + next]);
  }
}

function looksOnRocks(surface: Surface, x: Float64Array, y: Float64Array, spacingM: number): Int16Array {
  const looks = new Int16Array(LOOK.length * x.length);
  for (let first = 0; first < x.length; first += MAX_BATCH) {
    const places = { x: x.subarray(first, first + MAX_BATCH), y: y.subarray(first, first + MAX_BATCH) };
    surface.ground.scratch.scoped(() => {
      const samples = new Samples(surface.ground.body, places, spacingM);
      samples.boulders = 'underfoot';
      writeLooks(new SurfaceBatch(surface, samples), looks.subarray(LOOK.length * first));
    });
  }
  return looks;
}
