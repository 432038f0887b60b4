/** Boulders as solids. */

import { Cache } from '../../core/cache.ts';
import { within } from '../../core/input/errors.ts';
import { lerp, wrap } from '../../core/math/curves.ts';
import { idFrom, mix, mixWide } from '../../core/math/hash.ts';
import {
  composed,
  type Matrix,
  NO_TURN,
  stretched,
  type Triple,
  times,
  turnAbout,
  turnBetween,
  UP,
  unit,
} from '../../core/math/rotation.ts';
import { baked, type Model, type Placed, unplaced } from '../../formats/mesh/model.ts';
import { type Body, Frame } from '../../terrain/bodies/body.ts';
import { DIAMETER, FeatureTable, ID, X, Y } from '../../terrain/features/table.ts';
import { BURIAL, EXPOSED, HEIGHT, IS_MEASURED, PARENT, PARENT_DIAMETER, PIECE, STRIDE, WEAR } from './columns.ts';
import { extentAlong, Fragmentation, type Piece } from './fragmentation.ts';
import { type Gradient, LEVEL } from './gradient.ts';
import { type Pose, Poses } from './pose.ts';
import type { BoulderConfig } from './schema.ts';
import { clipped } from './shapes/clip.ts';
import type { ShapeLibrary } from './shapes/library.ts';
import { settled } from './shapes/settle.ts';
import { Ventifacts } from './ventifacts.ts';

const EAST: Triple = [1, 0, 0];
const RESTS = [NO_TURN, turnAbout(EAST, Math.PI / 2), turnAbout([0, 1, 0], Math.PI / 2)];
/** The detail at which pieces are measured. */
const MEASURING_SAMPLES = 8;

/** The lowest and highest point of a rock, from a plane through the origin. */
function extentOver({ model, scale, rotation: r, offset }: Placed, [east, north]: Gradient): [number, number] {
  const along = (axis: number) => r[2][axis] - east * r[0][axis] - north * r[1][axis];
  const [low, high] = extentAlong(model, stretched([along(0), along(1), along(2)], scale));
  return [low + offset[2], high + offset[2]];
}

/** How far down a rock must go to bury a share of its height: below its centre, and also below the slope. */
function depthToBury(rock: Placed, share: number, gradient: Gradient): number {
  const level = lerp(...extentOver(rock, LEVEL), share);
  return gradient[0] === 0 && gradient[1] === 0 ? level : Math.max(level, lerp(...extentOver(rock, gradient), share));
}

export class Rocks {
  readonly poses: Poses;
  readonly ventifacts: Ventifacts;
  readonly fragmentation: Fragmentation;
  /** No part of a whole rock is farther from its centre than this many diameters. */
  readonly radiusPerDiameter: number;
  private readonly broken = new Cache<number, { parent: Placed; pieces: Piece[] }>(
    ({ pieces }) => 2000 * pieces.length,
  );

  constructor(
    private readonly config: BoulderConfig,
    readonly shapes: ShapeLibrary,
    private readonly body: Body,
  ) {
    this.poses = new Poses(config);
    this.ventifacts = within('ventifacts', () => new Ventifacts(config.ventifacts, config.seed));
    this.fragmentation = within('fragmentation', () => new Fragmentation(config.fragmentation, config.seed));
    this.radiusPerDiameter = Math.sqrt(2 + config.max_height_ratio ** 2) / 2;
  }

  /** A piece leans and tilts as its parent did, less as it scatters. */
  poseOf(values: Float64Array, at: number): Pose {
    const parent = values[at + PARENT];
    if (values[at + IS_MEASURED]) return { ...this.poses.of(values[at + ID]), lean: 0, rest: 0, tilt: 0 };
    if (parent === 0) return this.poses.of(values[at + ID]);
    const pose = this.poses.of(parent, this.fragmentation.scatterOf(values[at + WEAR]));
    return { ...pose, yaw: wrap(pose.yaw + this.pieceOf(values, at).piece.turn, 2 * Math.PI) };
  }

  /** The key of its shape, if a boulder is that shape uncut and others may share it. */
  sharedKeyOf(values: Float64Array, at: number): number | undefined {
    const isCut = values[at + PARENT] > 0 || this.ventifacts.facetsOf(values, at).length > 0;
    return this.shapes.isShared && !isCut ? this.shapes.keyOf(values[at + ID]) : undefined;
  }

  /**
   * A boulder in metres east, north and up from the ground at its centre. With `samples`, its model may have no more
   * detail than shows across that many.
   */
  solidOf(values: Float64Array, at: number, gradient = LEVEL, samples = Infinity): Placed {
    if (values[at + PARENT] > 0) return this.fragment(values, at, gradient);
    const id = values[at + ID];
    const turned = values[at + IS_MEASURED]
      ? this.upright(values, at)
      : this.posed(id, values[at + DIAMETER], this.poses.of(id), gradient);
    const offset: Triple = [0, 0, -depthToBury(turned, values[at + BURIAL], gradient)];
    const { scale, rotation } = turned;
    const rock = { model: this.shapes.shape(this.shapes.keyOf(id)).across(samples), scale, rotation, offset };
    const facets = this.ventifacts.facetsOf(values, at);
    return facets.length > 0 ? unplaced(facets.reduce(clipped, baked(rock))) : rock;
  }

  /** Stretches a shape, turns its resting axis up, leans it, yaws it, settles it, and tilts it. */
  private posed(id: number, diameterM: number, pose: Pose, gradient: Gradient): Placed {
    const { model, flatness } = this.shapes.shape(this.shapes.keyOf(id));
    const scale = times([1, 1, this.poses.heightRatio(id) / flatness], diameterM);
    let rotation = composed(composed(RESTS[pose.rest], turnAbout(EAST, pose.lean)), turnAbout(UP, pose.yaw));
    if (this.config.settle) rotation = settled({ model, scale, rotation });
    rotation = this.onSlope(rotation, gradient);
    if (pose.tilt > 0)
      rotation = composed(rotation, turnAbout([-Math.sin(pose.tiltAzimuth), Math.cos(pose.tiltAzimuth), 0], pose.tilt));
    return { model, scale, rotation, offset: [0, 0, 0] };
  }

  /** A rock of a measured height stands level, since any lean would change that height. */
  private upright(values: Float64Array, at: number): Placed {
    const { model } = this.shapes.shape(this.shapes.keyOf(values[at + ID]));
    const [low, high] = extentAlong(model, UP);
    const scale: Triple = [values[at + DIAMETER], values[at + DIAMETER], values[at + HEIGHT] / (high - low)];
    return { model, scale, rotation: turnAbout(UP, this.poseOf(values, at).yaw), offset: [0, 0, 0] };
  }

  private onSlope(rotation: Matrix, [east, north]: Gradient): Matrix {
    return this.config.follow_slope ? composed(rotation, turnBetween(UP, unit([-east, -north, 1]))) : rotation;
  }

  private breakUp(id: number, diameterM: number, wear: number) {
    const known = this.broken.get(id);
    if (known) return known;
    const parent = this.posed(id, diameterM, this.poses.of(id, this.fragmentation.scatterOf(wear)), LEVEL);
    const rough = baked({ ...parent, model: this.shapes.shape(this.shapes.keyOf(id)).across(MEASURING_SAMPLES) });
    return this.broken.set(id, { parent, pieces: this.fragmentation.piecesOf(rough, id, diameterM, wear) });
  }

  private pieceOf(values: Float64Array, at: number): { parent: Placed; piece: Piece } {
    const { parent, pieces } = this.breakUp(values[at + PARENT], values[at + PARENT_DIAMETER], values[at + WEAR]);
    return { parent, piece: pieces.find(({ index }) => index === values[at + PIECE]) as Piece };
  }

  /** Pieces that still fit keep their parent's level, as far as the ground holds them. Rubble lies as any rock does. */
  private fragment(values: Float64Array, at: number, gradient: Gradient): Placed {
    const { parent, piece } = this.pieceOf(values, at);
    const cut = piece.cell.reduce(clipped, baked(parent));
    const model: Model = baked({ ...unplaced(cut), offset: times(piece.middle, -1) });
    const scatter = this.fragmentation.scatterOf(values[at + WEAR]);
    const loose = { ...unplaced(model), rotation: turnAbout(UP, piece.turn) };
    if (model.triangles.length === 0) return loose;
    const rock = {
      ...loose,
      rotation: this.onSlope(scatter > 0 && this.config.settle ? settled(loose) : loose.rotation, gradient),
    };
    const burial = values[at + BURIAL];
    const fitting = Math.max(
      depthToBury(parent, burial, LEVEL) - piece.middle[2],
      depthToBury(rock, burial / 2, gradient),
    );
    return { ...rock, offset: [0, 0, scatter > 0 ? -depthToBury(rock, burial, gradient) : -fitting] };
  }

  /** Puts their pieces in place of the boulders that break. */
  withFragments(whole: FeatureTable): FeatureTable {
    const { fragmentation, body } = this;
    if (!fragmentation.isOn) return whole;
    const table = new FeatureTable(STRIDE, whole.count);
    const [frame, moved] = [new Frame(), new Float64Array(2)];
    for (let from = 0; from < whole.end; from += STRIDE) {
      const [id, diameterM, wear, burial] = [ID, DIAMETER, WEAR, BURIAL].map((column) => whole.values[from + column]);
      if (!fragmentation.breaks(diameterM, wear)) {
        table.copy(whole, from);
        continue;
      }
      body.setFrame(whole.values[from + X], whole.values[from + Y], frame);
      for (const { index, place, lengthM, heightM } of this.breakUp(id, diameterM, wear).pieces) {
        const at = table.add();
        const { values } = table;
        body.move(frame, place[0], place[1], moved);
        body.place(moved[0], moved[1], values, at);
        values[at + DIAMETER] = lengthM;
        values[at + ID] = idFrom(mixWide(mix(1, index), id), mixWide(mix(2, index), id));
        values[at + HEIGHT] = heightM;
        values[at + BURIAL] = lerp(burial, this.config.max_burial, fragmentation.scatterOf(wear));
        values[at + EXPOSED] = heightM * (1 - values[at + BURIAL]);
        values[at + WEAR] = wear;
        values[at + PARENT] = id;
        values[at + PARENT_DIAMETER] = diameterM;
        values[at + PIECE] = index;
      }
    }
    return table;
  }
}
