/** The boulders of a tile that are 3D models, as copies of a few shapes. */

import type { Window } from '../../core/geometry/grid.ts';
import type { TriangleMesh } from '../../core/geometry/triangle-mesh.ts';
import { plus, stretched, type Triple } from '../../core/math/rotation.ts';
import { baked, type Model, type Placed, unplaced } from '../../formats/mesh/model.ts';
import { Shape } from '../../layers/boulders/shapes/shape.ts';
import type { Ground } from '../../terrain/ground.ts';
import { PlacedBoulders } from '../placed-boulders.ts';
import { SiteFrame } from '../site-frame.ts';
import { coordinatesOf, type Layout, locate, pointOf, sideOf, type TileKey, withinTile } from './layout.ts';

export interface TileRocks {
  /** The same in every tile of a scene that has this shape. */
  readonly shape: string;
  readonly positions: Float32Array;
  readonly triangles: Uint32Array;
  /** For each copy, the three rows of its matrix, with the offset from the tile's centre last in each. */
  readonly matrices: Float32Array;
  /** For each copy, the node of the tile whose colour it has. */
  readonly nodes: Uint32Array;
  /** In linear light, if the copies have a colour of their own. */
  readonly colour?: Triple;
}

interface Site {
  readonly key: TileKey;
  readonly cells: number;
  readonly centre: Triple;
}

/** Rocks this many samples across, or more, are drawn whole. Smaller ones have two samples to a facet. */
const WHOLE_SAMPLES = 40;
const SAMPLES_A_FACET = 2.5;
const shapes = new WeakMap<Model, Shape>();

export function windowAround({ body }: Ground, layout: Layout, key: TileKey): Window {
  if (!body.isRectilinear) {
    const middle = new Float64Array(2);
    body.coordinatesAt(...pointOf(layout, key, 0.5, 0.5), middle, 0);
    return body.windowAround(middle[0], middle[1], 0.85 * sideOf(layout, key));
  }
  const [[minX, maxY], [maxX, minY]] = [0, 1].map((share) => coordinatesOf(layout, pointOf(layout, key, share, share)));
  return { minX, minY, maxX, maxY };
}

function simplified(model: Model, samples: number): TriangleMesh {
  if (samples >= WHOLE_SAMPLES) return model;
  const shape = shapes.get(model) ?? new Shape(model);
  shapes.set(model, shape);
  return shape.across(samples / SAMPLES_A_FACET);
}

/** A boulder belongs to the tile that holds its centre. */
export function rocksOn(ground: Ground, layout: Layout, { key, cells, centre }: Site): TileRocks[] {
  const spacingM = sideOf(layout, key) / cells;
  const coverage = { ground, spacingM, window: windowAround(ground, layout, key) };
  const boulders = new PlacedBoulders(coverage, new SiteFrame(ground.body, undefined, null), () => Infinity);
  const groups = new Map<string, { mesh: TriangleMesh; copies: Placed[]; nodes: number[] }>();
  const cut: { models: Model[]; node: number } = { models: [], node: 0 };
  for (const boulder of boulders.piece(0)) {
    const place = locate(layout, boulder.offset);
    const [across, down] = withinTile(key, place);
    if (place.root !== key.root || Math.min(across, down) < 0 || Math.max(across, down) >= 1) continue;
    const node = Math.round(down * cells) * (cells + 1) + Math.round(across * cells);
    const copy = { ...boulder, offset: plus(boulder.offset, centre, -1) };
    if (boulder.key === undefined) {
      cut.models.push(baked(copy));
      cut.node = node;
      continue;
    }
    const mesh = simplified(boulder.model, boulder.scale[0] / spacingM);
    const shape = `${boulder.key} ${mesh.triangles.length}`;
    const group = groups.get(shape) ?? { mesh, copies: [], nodes: [] };
    groups.set(shape, group);
    group.copies.push(copy);
    group.nodes.push(node);
  }
  // Rocks that are like no other become one shape, which costs the page one draw.
  if (cut.models.length > 0) {
    const mesh = joined(cut.models);
    groups.set(JSON.stringify([key, cells]), { mesh, copies: [unplaced(mesh)], nodes: [cut.node] });
  }
  return Array.from(groups, ([shape, { mesh, copies, nodes }]) => ({
    shape,
    positions: Float32Array.from(mesh.positions),
    triangles: mesh.triangles,
    matrices: Float32Array.from(
      copies.flatMap(({ rotation, scale, offset }) =>
        rotation.flatMap((row, axis) => [...stretched(row, scale), offset[axis]]),
      ),
    ),
    nodes: Uint32Array.from(nodes),
  }));
}

function joined(meshes: TriangleMesh[]): TriangleMesh {
  const positions = new Float64Array(meshes.reduce((sum, mesh) => sum + mesh.positions.length, 0));
  const triangles = new Uint32Array(meshes.reduce((sum, mesh) => sum + mesh.triangles.length, 0));
  let [positionsEnd, trianglesEnd] = [0, 0];
  for (const mesh of meshes) {
    positions.set(mesh.positions, positionsEnd);
    for (const vertex of mesh.triangles) triangles[trianglesEnd++] = vertex + positionsEnd / 3;
    positionsEnd += mesh.positions.length;
  }
  return { positions, triangles };
}
