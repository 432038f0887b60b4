import { applied, composed, plus, tripleAt } from '../core/math/rotation.ts';
import type { Material, Model, Placed } from '../formats/mesh/model.ts';
import { PLAIN_ROCK } from '../formats/mesh/model.ts';
import { BoulderField } from '../layers/boulders/field.ts';
import { gradientsAcross } from '../layers/boulders/gradient.ts';
import { FeatureListing, type FeatureSource } from '../terrain/features/source.ts';
import { DIAMETER, type FeatureTable, ID, X, Y } from '../terrain/features/table.ts';
import { Ground } from '../terrain/ground.ts';
import { MeshGround } from './mesh-ground.ts';
import type { Coverage } from './output.ts';
import type { ModelFrame } from './site-frame.ts';

export interface PlacedBoulder extends Placed {
  readonly name: string;
  /** Names its model, if others share it. */
  readonly key: string | undefined;
}

export interface ModelCoverage extends Coverage {
  /** Whether models too small to show in heights at this spacing are still placed. */
  readonly keepsUnresolved?: boolean;
}

interface ModelLayer {
  readonly field: BoulderField;
  /** The layer's models alone. */
  readonly source: FeatureSource;
  readonly ground: MeshGround;
}

/** Searches at a spacing so coarse that boulders too small to be models are never drawn. */
function modelsOf(source: FeatureSource, field: BoulderField, coverage: ModelCoverage): FeatureSource {
  const { spacingM, keepsUnresolved } = coverage;
  const { thresholds, fade } = field;
  const coarseM = Math.max(
    keepsUnresolved ? 0 : spacingM,
    ((1 - 1e-9) * thresholds.smallestModelM(spacingM)) / fade.cutoffM(1),
  );
  const searchedM = Number.isFinite(coarseM) ? coarseM : spacingM;
  return {
    kind: 'boulder models',
    reachM: (table, at) => source.reachM(table, at),
    record: (table, at) => source.record(table, at),
    expectedCount: (window) => source.expectedCount(window, searchedM),
    near(disc) {
      const table = source.near(disc, searchedM);
      return table.filtered((at) => thresholds.isModel(table.values[at + DIAMETER], spacingM));
    },
  };
}

/** What the boulders of one of its layers stand on. Later layers move the ground, and the boulders with it. */
export function groundUnderBoulders(ground: Ground, layer: number): Ground {
  const others = ground.layers.filter(({ features }, at) => at < layer || features?.[0]?.kind !== 'boulders');
  const under = new Ground(ground.body, ground.base, others);
  return ground.alongNormals === ground ? under : under.alongRays();
}

/** The models of an output's boulder layers, standing on its terrain mesh, in pieces that can be worked on apart. */
export class PlacedBoulders {
  readonly listing: FeatureListing;
  /** All that any model may use, plain rock first. */
  readonly materials: Material[];
  private readonly layers: ModelLayer[] = [];

  constructor(
    private readonly coverage: ModelCoverage,
    private readonly frame: ModelFrame,
    /** How many models make a piece, given the most triangles that one has. */
    perPiece: (triangles: number) => number,
  ) {
    const { ground, grid, window, spacingM } = coverage;
    for (const [index, layer] of ground.layers.entries()) {
      for (const source of layer.features ?? []) {
        const field = source.whole ?? source;
        if (!(field instanceof BoulderField) || field.thresholds.smallestModelM(spacingM) === Infinity) continue;
        const mesh = new MeshGround(groundUnderBoulders(ground, index), grid, spacingM);
        this.layers.push({ field, source: modelsOf(source, field, coverage), ground: mesh });
      }
    }
    const libraries = this.layers.map(({ field }) => field.rocks.shapes);
    const read = libraries.flatMap((shapes) => shapes.read.flatMap(({ model }) => model.look?.materials ?? []));
    this.materials = [...new Set([PLAIN_ROCK, ...read])];
    const triangles = Math.max(1, ...libraries.map((shapes) => shapes.mostTriangles));
    const sources = this.layers.map(({ source }) => source);
    this.listing = new FeatureListing(ground.body, sources, window, spacingM, perPiece(triangles));
  }

  /** For each model in a piece, or a few more: its key if its shape is shared, and how many materials it may have. */
  *outline(piece: number): Generator<{ key: string | undefined; materials: number }> {
    for (const [layer, { field, source }] of this.layers.entries()) {
      const { values, end, stride } = this.listing.rowsOf(source, piece);
      for (let at = 0; at < end; at += stride) {
        const { shapes } = field.rocks;
        const key = field.rocks.sharedKeyOf(values, at);
        yield { key: key === undefined ? key : `${layer} ${key}`, materials: shapes.mostMaterials };
      }
    }
  }

  sharedModel(key: string): Model {
    const [layer, shape] = key.split(' ').map(Number);
    return this.layers[layer].field.rocks.shapes.shape(shape).model;
  }

  *piece(piece: number): Generator<PlacedBoulder> {
    for (const [layer, { source }] of this.layers.entries())
      yield* this.place(layer, this.listing.rowsOf(source, piece));
  }

  private *place(layer: number, table: FeatureTable): Generator<PlacedBoulder> {
    const { field, ground } = this.layers[layer];
    const { values, stride } = table;
    const centres = { x: table.column(X), y: table.column(Y) };
    const positions = ground.positionsAt(centres, this.frame);
    const { body } = this.coverage.ground;
    const gradients = gradientsAcross(body, centres, table.column(DIAMETER), (points) => ground.heightsAt(points));
    for (const [row, gradient] of gradients.entries()) {
      if (Number.isNaN(positions[3 * row + 2])) continue;
      const { model, scale, rotation, offset } = field.rocks.solidOf(values, row * stride, gradient);
      if (model.triangles.length === 0) continue;
      const key = field.rocks.sharedKeyOf(values, row * stride);
      const turn = this.frame.turnAt(centres.x[row], centres.y[row]);
      yield {
        name: `boulder_${values[row * stride + ID]}`,
        key: key === undefined ? key : `${layer} ${key}`,
        model,
        scale,
        rotation: composed(rotation, turn),
        offset: plus(tripleAt(positions, row), applied(turn, offset)),
      };
    }
  }
}
