/** One tile of the 3D view: a mesh, and finer pictures of its normals and colours. */

import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { mix } from '../../core/math/hash.ts';
import { type Triple, tripleAt } from '../../core/math/rotation.ts';
import { writeNormal } from '../../formats/mesh/lattice-parts.ts';
import { wetnessAt } from '../../surface/colour.ts';
import { levelOf, PLAIN_GREY } from '../../surface/light-levels.ts';
import { SurfaceBatch } from '../../surface/surface.ts';
import { Samples } from '../../terrain/samples.ts';
import { placesOf, sideOf, type TileKey } from './layout.ts';
import { plantsOn } from './plants.ts';
import { rocksOn, type TileRocks } from './rocks.ts';
import type { ViewScene } from './scene.ts';

const MOST_MESH_CELLS = 64;

export interface ViewTile {
  readonly key: TileKey;
  /** Each picture has one more node than this along its side, and the mesh one more than `meshCells`. */
  readonly cells: number;
  readonly meshCells: number;
  /** In space. All else counts from here, so that 32 bits are as fine as the tile is small. */
  readonly centre: Triple;
  /** Of the ground or the water on it; NaN where there is no data. */
  readonly positions: Float32Array;
  /** Of the ground, as outputs give them. */
  readonly heightsM: Float32Array;
  readonly slopesDeg: Float32Array;
  /** Four bytes a node: x, y and z in space, from 0 for −1 to 255 for 1. */
  readonly normals: Uint8Array;
  /** Four bytes a node: sRGB, and how wet it is. */
  readonly colours: Uint8Array;
  /** The mean reflectance of its land. */
  readonly brightness: number;
  readonly rocks: TileRocks[];
}

export function viewTile(scene: ViewScene, key: TileKey, cells: number, knownM?: Float64Array): ViewTile {
  const { layout } = scene.outline;
  const spacingM = sideOf(layout, key) / cells;
  const surface = scene.body.scratch.scoped(() => {
    const samples = new Samples(scene.body, placesOf(scene.body, layout, key, cells), spacingM);
    const sampled = new SurfaceBatch(scene.surface, samples, { width: cells + 3, onlyColours: true, knownM });
    const [datum, ground] = [raised(samples), raised(samples, sampled.heights)];
    const { water, heights: heightsM } = sampled;
    const topsM = water?.levelsM.map((levelM, i) => Math.max(heightsM[i], Number.isNaN(levelM) ? -Infinity : levelM));
    const top = topsM ? raised(samples, topsM) : ground;
    return { ...picturesOf(sampled, datum, ground, cells), ...meshOf(top, datum, cells) };
  });
  const rocks = scene.ground ? rocksOn(scene.ground, layout, { key, cells, ...surface }) : [];
  rocks.push(...plantsOn(scene.surface.ground, layout, { key, cells, ...surface }));
  return { key, cells, ...surface, rocks };
}

/** x, y and z in space of each sample at its height, or else on the datum. */
function raised({ positions: { x, y, z }, count, scratch }: Samples, heightsM?: Float64Array): Float64Array {
  const points = scratch.array(Float64Array, 3 * count);
  for (let i = 0; i < count; i++) {
    const heightM = heightsM ? heightsM[i] : 0;
    const scale = z ? 1 + heightM / Math.sqrt(x[i] * x[i] + y[i] * y[i] + z[i] * z[i]) : 1;
    points[3 * i] = x[i] * scale;
    points[3 * i + 1] = y[i] * scale;
    points[3 * i + 2] = z ? z[i] * scale : heightM;
  }
  return points;
}

function meshOf(top: Float64Array, datum: Float64Array, cells: number) {
  const meshCells = Math.min(cells, MOST_MESH_CELLS);
  const sampleOf = (column: number, row: number) => ((row * (cells + 3) + column) * cells) / meshCells + cells + 4;
  const middle = sampleOf(meshCells / 2, meshCells / 2);
  const centre = tripleAt(Number.isNaN(top[3 * middle + 2]) ? datum : top, middle);
  const positions = new Float32Array(3 * (meshCells + 1) ** 2);
  for (let row = 0, at = 0; row <= meshCells; row++) {
    for (let column = 0; column <= meshCells; column++) {
      const from = 3 * sampleOf(column, row);
      for (let axis = 0; axis < 3; axis++) positions[at++] = top[from + axis] - centre[axis];
    }
  }
  return { meshCells, centre, positions };
}

function picturesOf(sampled: SurfaceBatch, datum: Float64Array, ground: Float64Array, cells: number) {
  const [side, count] = [cells + 3, (cells + 1) ** 2];
  const [heightsM, slopesDeg] = [new Float32Array(count), new Float32Array(count)];
  const [normals, colours] = [new Uint8Array(4 * count), new Uint8Array(4 * count)];
  const [normal, level] = [new Float64Array(3), new Float64Array(3)];
  const [groundLattice, datumLattice] = [ground, datum].map((positions) => ({ width: side, positions }));
  const [bands, { water, heights }] = [sampled.colours(true), sampled];
  let [brightness, dryCount] = [0, 0];
  for (let node = 0; node < count; node++) {
    const sample = node + side + 1 + 2 * Math.floor(node / (cells + 1));
    writeNormal(groundLattice, sample, 1, normal, 0);
    writeNormal(datumLattice, sample, 1, level, 0);
    const cosine = normal[0] * level[0] + normal[1] * level[1] + normal[2] * level[2];
    heightsM[node] = heights[sample];
    slopesDeg[node] = Math.acos(Math.min(1, cosine)) / RADIANS_PER_DEGREE;
    let brightest = 0;
    for (let band = 0; band < 3; band++) {
      const light = bands.length > 0 ? bands[band % bands.length][sample] : PLAIN_GREY;
      colours[4 * node + band] = levelOf(light);
      if (light > brightest) brightest = light;
    }
    colours[4 * node + 3] = water ? 255 * wetnessAt(water, heights, sample) : 0;
    if (colours[4 * node + 3] < 255 && brightest > 0) {
      brightness += brightest;
      dryCount++;
    }
    const shown = colours[4 * node + 3] === 255 || Number.isNaN(cosine) ? level : normal;
    // Rounded by a hash, or eight bits would draw contours on smooth ground under a low sun.
    const dither = mix(node, 1);
    for (let axis = 0; axis < 3; axis++)
      normals[4 * node + axis] = Math.min(255, 127.5 * (shown[axis] + 1) + ((dither >>> (8 * axis)) & 255) / 256);
  }
  return { heightsM, slopesDeg, normals, colours, brightness: brightness / dryCount || PLAIN_GREY };
}
