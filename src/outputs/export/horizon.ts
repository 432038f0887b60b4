/** Rings of ever coarser ground around a mesh, which fall away with the body. Each begins on the last one's very vertices. */
import { copyShared, middleOf, type Tile } from '../../core/geometry/grid.ts';
import { formatNumber, InputError } from '../../core/input/errors.ts';
import { png } from '../../formats/png.ts';
import { curvatureRadiusM } from '../../terrain/bodies/geography.ts';
import { eastOf, northOf, type Pair, type Sheet } from './sheet.ts';
import type { Source } from './source.ts';
import { step, type Writer } from './writer.ts';

/** Across each ring, in its own cells. From the middle, a cell then looks under a degree wide. */
const RING_CELLS = 64;
/** In radii of the body. */
const FARTHEST = 1;
const MOST_RINGS = 24;

/** East, north and up, then the normal. Up is NaN where there is no data. */
export type Vertex = readonly number[];
/** The vertices along each side of a rectangle, clockwise from above: north, east, south, west. */
export type Edges = Vertex[][];

/** One side of one ring. v runs down its texture. */
export interface RingMesh {
  readonly name: string;
  readonly positions: Float64Array;
  readonly normals: Float32Array;
  readonly uvs: Float32Array;
  readonly triangles: Uint32Array;
  readonly png: Uint8Array;
}

/** A ring's lattice, whose outermost samples are its outer edge. `depth` is how many rows and columns in from there it has. */
interface Ring {
  readonly sheet: Sheet;
  readonly depth: number;
}

const radiusOf = ({ body }: Source, { origin, projection }: Sheet): number =>
  projection === 'tangent_plane' ? Infinity : curvatureRadiusM(body, ...origin);

/** Those that reach at least so far from the middle, along both axes. */
export function ringsOf(source: Source, site: Sheet, reachKm: number): Ring[] {
  const mostM = Math.min(FARTHEST * radiusOf(source, site), site.spacingM * RING_CELLS * 2 ** MOST_RINGS);
  if (1000 * reachKm > mostM)
    throw new InputError(`--horizon may be at most ${formatNumber(Math.floor(mostM / 1000))} km here`);
  const [x, y] = middleOf(site.grid);
  const rings: Ring[] = [];
  let halvesM = [-site.cornerM[0], site.cornerM[1]];
  if (1000 * reachKm <= Math.min(...halvesM))
    throw new InputError(`--horizon is in km from the middle, and ${reachKm} lies within the export itself`);
  for (let spacingM = 2 * site.spacingM; Math.min(...halvesM) < 1000 * reachKm; spacingM *= 2) {
    const inner = halvesM.map((halfM) => Math.ceil(halfM / spacingM + 0.5));
    const depth = 1 + Math.max(1, Math.min(RING_CELLS, Math.ceil((1000 * reachKm) / spacingM - Math.min(...inner))));
    const [across, up] = inner.map((cells) => cells + depth - 1);
    halvesM = [across * spacingM, up * spacingM];
    const transform = [
      x - halvesM[0] - spacingM / 2,
      spacingM,
      0,
      y + halvesM[1] + spacingM / 2,
      0,
      -spacingM,
    ] as const;
    const grid = { width: 2 * across + 1, height: 2 * up + 1, transform };
    rings.push({ sheet: { ...site, grid, spacingM, cornerM: [-halvesM[0], halvesM[1]] }, depth });
  }
  return rings;
}

/** Each side's samples, with two more inward for its texture and one outward for its slopes. */
function stripsOf({ sheet: { grid }, depth }: Ring): Tile[] {
  const [width, height, thick] = [grid.width + 2, grid.height + 2, depth + 3];
  return [
    { column: -1, row: -1, width, height: thick },
    { column: width - 1 - thick, row: -1, width: thick, height },
    { column: -1, row: height - 1 - thick, width, height: thick },
    { column: -1, row: -1, width: thick, height },
  ];
}

export const ringStep = step('ring', ({ source }, { sheet, strip }: { sheet: Sheet; strip: Tile }) => {
  const heightsM = new Float64Array(strip.width * strip.height);
  const channels = [0, 1, 2].map(() => new Uint8Array(heightsM.length));
  source.forEachPatch(sheet, strip, ['colour'], ({ tile, around, ...patch }) => {
    // Far water is drawn as ground of its colour.
    const levelsM = patch.water?.levelsM;
    const topsM = patch.heightsM.map((heightM, i) => (levelsM && levelsM[i] > heightM ? levelsM[i] : heightM));
    copyShared(topsM, around, heightsM, strip, tile);
    for (const [channel, levels] of (patch.colour ?? []).entries())
      copyShared(levels, around, channels[channel], strip, tile);
  });
  const pixels = new Uint8Array(3 * heightsM.length).map((_, at) => channels[at % 3][(at / 3) | 0]);
  return { heightsM, png: png(strip, 'rgb', pixels) };
});

/** The cells of a side, clockwise, so many in from the ring's outer edge. */
function lineOf({ grid }: Sheet, side: number, inset: number): Pair[] {
  const [right, bottom] = [grid.width - 1 - inset, grid.height - 1 - inset];
  const corners = [
    [inset, inset],
    [right, inset],
    [right, bottom],
    [inset, bottom],
  ];
  const [[column, row], [endColumn, endRow]] = [corners[side], corners[(side + 1) % 4]];
  const [across, down] = [Math.sign(endColumn - column), Math.sign(endRow - row)];
  const length = Math.abs(endColumn - column + endRow - row) + 1;
  return Array.from({ length }, (_, at) => [column + across * at, row + down * at]);
}

/** The site itself is flat, so the curve begins at its edge. */
function bent(eastM: number, northM: number, upM: number, site: Sheet, radiusM: number): number[] {
  if (radiusM === Infinity) return [eastM, northM, upM];
  const farM = Math.hypot(eastM, northM);
  const edgeM = farM / Math.max(Math.abs(eastM / site.cornerM[0]), Math.abs(northM / site.cornerM[1]));
  const [far, edge] = [farM / radiusM, edgeM / radiusM];
  const share = (edgeM + radiusM * (Math.sin(far) - Math.sin(edge))) / farM;
  return [eastM * share, northM * share, upM - radiusM * (Math.cos(edge) - Math.cos(far))];
}

/** Joins each line of vertices to the next, always advancing along the one that is behind. */
function zipped(lines: Vertex[][], side: number): Uint32Array {
  const along = (vertex: Vertex) => [vertex[0], -vertex[1], -vertex[0], vertex[1]][side];
  const triangles: number[] = [];
  for (let index = 1, first = 0; index < lines.length; first += lines[index++ - 1].length) {
    const [inner, outer] = [lines[index - 1], lines[index]];
    for (let i = 0, j = 0; i < inner.length - 1 || j < outer.length - 1; ) {
      const isInner = j === outer.length - 1 || (i < inner.length - 1 && along(inner[i + 1]) < along(outer[j + 1]));
      const isWhole = !Number.isNaN(inner[i][2] + outer[j][2] + (isInner ? inner[i + 1] : outer[j + 1])[2]);
      const [here, across] = [first + i, first + inner.length + j];
      if (isWhole) triangles.push(here, isInner ? here + 1 : across + 1, across);
      if (isInner) i++;
      else j++;
    }
  }
  return Uint32Array.from(triangles);
}

/** `edges` are the site mesh's own. */
export async function* ringMeshes(writer: Writer, rings: Ring[], edges: Edges): AsyncGenerator<RingMesh> {
  const radiusM = radiusOf(writer.source, writer.sheet);
  const { zeroM, voidM } = writer.heights;
  const sides = rings.flatMap((ring, index) => stripsOf(ring).map((strip, side) => ({ ...ring, strip, side, index })));
  const inputs = sides.map(({ sheet, strip }) => ({ sheet, strip }));
  let [done, hasHoles] = [0, false];
  for await (const made of writer.each(ringStep, inputs)) {
    const { sheet, depth, strip, side, index } = sides[done++];
    const heightAt = (column: number, row: number) =>
      made.heightsM[(row - strip.row) * strip.width + column - strip.column];
    const vertexAt = ([column, row]: Pair): Vertex => {
      const x = (heightAt(column - 1, row) - heightAt(column + 1, row)) / (2 * sheet.spacingM) || 0;
      const y = (heightAt(column, row + 1) - heightAt(column, row - 1)) / (2 * sheet.spacingM) || 0;
      const z = 1 / Math.hypot(x, y, 1);
      const place = bent(
        eastOf(sheet, column),
        northOf(sheet, row),
        heightAt(column, row) - zeroM,
        writer.sheet,
        radiusM,
      );
      return [...place, x * z, y * z, z];
    };
    const cells = Array.from({ length: depth }, (_, line) => lineOf(sheet, side, depth - 1 - line));
    const lines = [edges[side], ...cells.map((line) => line.map(vertexAt))];
    const firstCells = edges[side].map(([eastM, northM]) => [
      (eastM - sheet.cornerM[0]) / sheet.spacingM,
      (sheet.cornerM[1] - northM) / sheet.spacingM,
    ]);
    edges[side] = lines[depth];
    const [vertices, triangles] = [lines.flat(), zipped(lines, side)];
    hasHoles ||= vertices.some((vertex) => Number.isNaN(vertex[2]));
    if (triangles.length === 0) continue;
    const uvOf = ([column, row]: Pair | number[]) => [
      (column - strip.column + 0.5) / strip.width,
      (row - strip.row + 0.5) / strip.height,
    ];
    yield {
      name: `ring${index + 1}_${'nesw'[side]}`,
      positions: Float64Array.from(
        vertices.flatMap(([eastM, northM, upM]) => [eastM, northM, Number.isNaN(upM) ? voidM : upM]),
      ),
      normals: Float32Array.from(vertices.flatMap((vertex) => vertex.slice(3))),
      uvs: Float32Array.from([...firstCells, ...cells.flat()].flatMap(uvOf)),
      triangles,
      png: made.png,
    };
  }
  if (hasHoles) writer.desk.warn('the ground ends short of --horizon; a "chain" base with a wider DEM would reach it');
}
