/** What a batch of rays from the camera has hit: where, facing which way, and of what it is made. */
import { clamp } from '../../core/math/curves.ts';
import { mixWide, uniform } from '../../core/math/hash.ts';
import { DIAMETER } from '../../terrain/features/table.ts';
import { normalise, normalOutOf } from './affine.ts';
import { Grain } from './grain.ts';
import { BOULDER_CLASS, LOOK, LOOK_ONE, PLANT_CLASS, WATER_CLASS } from './look.ts';
import {
  MESH_CELLS,
  MESH_ROW,
  RAY_DIRECTION,
  RAY_END,
  RAY_FACET,
  RAY_OWNER,
  RAY_U,
  RAY_V,
  RAY_WORDS,
} from './records.ts';
import { idOf, type Plant, type Rock, writeFaceNormal } from './solids.ts';
import { TILE_SIDE } from './space.ts';
import type { Plot, World } from './world.ts';

/** Facets of a rock that meet more sharply than this cosine have an edge between them. */
const CREASE_COSINE = 0.85;
/** Leaves face the sky more than the crown that they make does. Plants differ in shade by up to this share. */
const [LEAF_LIFT, LEAF_VARIETY] = [0.7, 0.25];
/** Hapke's numbers for a matt, dark surface, as a look has them. */
const LEAF_HAPKE = [0.3, 0.2, 0.5, 0.2];
/** The numbers of a look that are interpolated. */
export const BLENDED = LOOK.class;

/** Vectors are in the camera's space: east, north and up. */
export class Hits {
  /** Along the optical axis; infinite for the sky. */
  readonly depthsM: Float32Array;
  readonly normals: Float32Array;
  /** With the grain of rocks. */
  readonly shadingNormals: Float32Array;
  readonly looks: Float32Array;
  readonly classes: Uint8Array;
  readonly boulders: Float64Array;
  readonly craters: Float64Array;
  /** The spacing of the ground that was hit, and 0 on a rock or a plant. */
  readonly spacingsM: Float32Array;
  /** The share of the sky's light that the foot of a rock still gets. */
  readonly openness: Float32Array;
  /** What each hit belongs to. */
  readonly owners: Int32Array;
  private readonly normal = new Float64Array(3);
  private readonly face = new Float64Array(3);
  private readonly point = new Float64Array(3);
  private readonly blended: number;
  private readonly grain = new Grain();

  constructor(
    private readonly world: World,
    most: number,
  ) {
    this.blended = world.surface.scattering ? BLENDED : LOOK.hapke;
    this.depthsM = new Float32Array(most);
    this.normals = new Float32Array(3 * most);
    this.shadingNormals = new Float32Array(3 * most);
    this.looks = new Float32Array(BLENDED * most);
    this.classes = new Uint8Array(most);
    this.boulders = new Float64Array(most);
    this.craters = new Float64Array(most);
    this.spacingsM = new Float32Array(most);
    this.owners = new Int32Array(most);
    this.openness = new Float32Array(most);
  }

  read(rays: Float32Array, count: number, pixelAngle: number, wantsCraters: boolean): void {
    const words = new Int32Array(rays.buffer, rays.byteOffset, rays.length);
    for (let i = 0, ray = 0; i < count; i++, ray += RAY_WORDS) {
      this.owners[i] = words[ray + RAY_OWNER];
      const owner = this.world.owners[this.owners[i]];
      this.depthsM[i] = owner ? rays[ray + RAY_END] : Infinity;
      this.boulders[i] = this.craters[i] = this.classes[i] = this.spacingsM[i] = 0;
      this.openness[i] = 1;
      if (!owner) continue;
      const { plot, rock, plant } = owner;
      const u = clamp(rays[ray + RAY_U], 0, 1);
      const v = clamp(rays[ray + RAY_V], 0, 1);
      if (rock) this.readRock(i, rock, words[ray + RAY_FACET], u, v);
      else if (plant) this.readPlant(i, plant, words[ray + RAY_FACET]);
      else this.readGround(i, plot, words[ray + RAY_FACET], u, v, wantsCraters);
      normalOutOf(plot.inward, this.normal);
      normalise(this.normal);
      for (let axis = 0; axis < 3; axis++) this.normals[3 * i + axis] = this.normal[axis];
      if (rock) this.roughen(i, plot, rock, rays, pixelAngle);
      if (plant) this.normal[2] += LEAF_LIFT;
      if (plant) normalise(this.normal);
      for (let axis = 0; axis < 3; axis++) this.shadingNormals[3 * i + axis] = this.normal[axis];
    }
  }

  private readGround(i: number, plot: Plot, facet: number, u: number, v: number, wantsCraters: boolean): void {
    const { tile } = plot;
    const looks = plot.looks ?? this.world.looksOf(plot);
    const cell = (facet - tile.positions.byteOffset) >> 2;
    const row = (cell / MESH_ROW) | 0;
    const node = cell - row * (MESH_ROW - TILE_SIDE);
    const first = (1 - u) * (1 - v);
    const next = u * (1 - v);
    const below = (1 - u) * v;
    const last = u * v;
    this.blendNormals(tile.normals, (cell % MESH_ROW) + u - 0.5, row + v - 0.5);
    for (let word = 0, at = LOOK.length * node; word < this.blended; word++, at++) {
      const under = at + LOOK.length * TILE_SIDE;
      const sum =
        first * looks[at] + next * looks[at + LOOK.length] + below * looks[under] + last * looks[under + LOOK.length];
      this.looks[BLENDED * i + word] = sum * (1 / LOOK_ONE);
    }
    const nearest = node + (u > 0.5 ? 1 : 0) + (v > 0.5 ? TILE_SIDE : 0);
    const isWet = this.looks[BLENDED * i + LOOK.wet] > 0.5;
    this.classes[i] = isWet ? WATER_CLASS : looks[LOOK.length * nearest + LOOK.class];
    this.spacingsM[i] = tile.spacingM;
    if (wantsCraters) this.craters[i] = (plot.craters ?? this.world.cratersOf(plot))[nearest];
  }

  /** Between the middles of cells. */
  private blendNormals(normals: Int16Array, across: number, down: number): void {
    const column = clamp(across | 0, 0, MESH_CELLS - 2);
    const row = clamp(down | 0, 0, MESH_CELLS - 2);
    const u = across - column;
    const v = down - row;
    for (let axis = 0, at = 3 * (row * MESH_CELLS + column); axis < 3; axis++, at++) {
      const upper = normals[at] + u * (normals[at + 3] - normals[at]);
      const under = at + 3 * MESH_CELLS;
      this.normal[axis] = upper + v * (normals[under] + u * (normals[under + 3] - normals[under]) - upper);
    }
  }

  private readRock(i: number, rock: Rock, triangle: number, u: number, v: number): void {
    const { normal, face } = this;
    const { normals, triangles } = rock.solid;
    writeFaceNormal(rock.solid, triangle, face);
    normalise(face);
    normal[0] = normal[1] = normal[2] = 0;
    for (let corner = 0; corner < 3; corner++) {
      const at = 3 * triangles[3 * triangle + corner];
      const length = Math.sqrt(normals[at] ** 2 + normals[at + 1] ** 2 + normals[at + 2] ** 2);
      const cosine = (normals[at] * face[0] + normals[at + 1] * face[1] + normals[at + 2] * face[2]) / length;
      const weight = corner === 0 ? 1 - u - v : corner === 1 ? u : v;
      for (let axis = 0; axis < 3; axis++)
        normal[axis] += weight * (cosine > CREASE_COSINE ? normals[at + axis] / length : face[axis]);
    }
    normalOutOf(rock.inward, normal);
    const looks = rock.looks();
    for (let word = 0; word < BLENDED; word++) this.looks[BLENDED * i + word] = looks[rock.lookAt + word] / LOOK_ONE;
    this.looks[BLENDED * i + LOOK.wet] = 0;
    this.classes[i] = BOULDER_CLASS;
    this.boulders[i] = idOf(rock);
  }

  private readPlant(i: number, { id, model, inward }: Plant, triangle: number): void {
    writeFaceNormal(model, triangle, this.normal);
    normalOutOf(inward, this.normal);
    const { materials, materialOf } = model.look as NonNullable<Plant['model']['look']>;
    const { colour } = materials[materialOf[triangle]];
    const tone = 1 + LEAF_VARIETY * (2 * uniform(mixWide(0, id)) - 1);
    for (let band = 0; band < 3; band++) this.looks[BLENDED * i + LOOK.colour + band] = tone * colour[band];
    this.looks[BLENDED * i + LOOK.wet] = 0;
    this.looks.set(LEAF_HAPKE, BLENDED * i + LOOK.hapke);
    this.classes[i] = PLANT_CLASS;
  }

  /** Gives a rock the pits and mottling that are too fine for its mesh. */
  private roughen(i: number, { inward: m }: Plot, rock: Rock, rays: Float32Array, pixelAngle: number): void {
    const { point, grain, normal } = this;
    const [ray, depthM] = [i * RAY_WORDS, this.depthsM[i]];
    const diameterM = rock.values[rock.at + DIAMETER];
    for (let axis = 0; axis < 3; axis++) {
      let metres = m[4 * axis + 3] - rock.foot[axis];
      for (let k = 0; k < 3; k++) metres += m[4 * axis + k] * (rays[ray + k] + depthM * rays[ray + RAY_DIRECTION + k]);
      point[axis] = metres / diameterM;
    }
    this.openness[i] = clamp(0.55 + 2 * point[2], 0.4, 1);
    grain.read(idOf(rock), point, (depthM * pixelAngle) / diameterM);
    normalOutOf(m, grain.slope);
    const along = grain.slope[0] * normal[0] + grain.slope[1] * normal[1] + grain.slope[2] * normal[2];
    for (let axis = 0; axis < 3; axis++) {
      normal[axis] -= grain.slope[axis] - along * normal[axis];
      this.looks[BLENDED * i + LOOK.colour + axis] *= grain.tone;
    }
    normalise(normal);
  }
}
