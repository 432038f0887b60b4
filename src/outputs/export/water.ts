/** Rivers as splines, lakes and sea as outlines, and both as meshes. */
import { clippedTo, grownBy, type Tile } from '../../core/geometry/grid.ts';
import { tripleAt } from '../../core/math/rotation.ts';
import type { Material, Model } from '../../formats/mesh/model.ts';
import { GltfScene, gltfMeshOf } from '../../formats/mesh/scene-gltf.ts';
import type { Shaded } from '../../formats/mesh/shade.ts';
import { PrimWriter, surfaceOf } from '../../formats/mesh/usd.ts';
import { blocksUnder, blockTilesOf, type SheetReader } from './blocks.ts';
import { densified, type Line, listsText, stretchesOver, toMillimetres } from './lines.ts';
import { eastOf, northOf, offsetsOn, type Sheet, wholeOf, windowUnder } from './sheet.ts';
import { bodiesOf, coverOf, type Flooded, shoreIn } from './shores.ts';
import type { Source } from './source.ts';
import { step, type Writer } from './writer.ts';

export const WATER_FILES = { list: 'water.json', gltf: 'water.glb', usd: 'water.usda' };
const WATER: Material = { name: 'water', colour: [0.02, 0.06, 0.08], opacity: 0.7, roughness: 0.08 };
/** A ribbon is this much wider than its river, so that its edges lie under the banks. */
const RIBBON_WIDENING = 1.2;
/** A river too narrow to have a bed at the export's spacing is drawn this many spacings above the ground. */
const RIBBON_LIFT = 0.04;

/** Packed, since one thread holds all of an export's. */
interface River {
  /** As the list has it. */
  readonly text: string;
  readonly widthM: number;
  /** East, north and up for each point in turn: downstream, at the water's surface. */
  readonly pointsM: Float64Array;
  /** Those that it may cross. */
  readonly blocks: number[];
}

function blocksAlong(sheet: Sheet, line: Line): number[] {
  const [columns, rows] = [0, 1].map((axis) =>
    line.map((point) => Math.abs(point[axis] - sheet.cornerM[axis]) / sheet.spacingM),
  );
  const [column, row] = [columns, rows].map((all) => Math.floor(all.reduce((a, b) => Math.min(a, b))));
  const [east, south] = [columns, rows].map((all) => Math.ceil(all.reduce((a, b) => Math.max(a, b))));
  return blocksUnder(sheet, { column, row, width: east - column + 1, height: south - row + 1 });
}

const listingsOf = ({ body, ground }: Source, sheet: Sheet) =>
  ground.layers.flatMap((layer) => layer.rivers?.(windowUnder(body, sheet), sheet.spacingM) ?? []);

const riverStep = step('rivers', ({ source, reader: { sheet, range } }, at: { listing: number; piece: number }) => {
  const offsetsOf = offsetsOn(source.body, sheet);
  const rounded = (value: number) => Number(value.toPrecision(4));
  return listingsOf(source, sheet)
    [at.listing].piece(at.piece)
    .flatMap(({ points, widthM, depthM, order, areaM2 }) => {
      const line = points.map(([x, y, heightM]) => [...offsetsOf(x, y), heightM - range.zeroM]);
      const size = { width_m: rounded(widthM), depth_m: rounded(depthM), order, area_km2: rounded(areaM2 / 1e6) };
      return stretchesOver(sheet, wholeOf(sheet), line)
        .map(toMillimetres)
        .map(
          (points_m): River => ({
            text: JSON.stringify({ ...size, points_m }),
            widthM: size.width_m,
            pointsM: Float64Array.from(points_m.flat()),
            blocks: blocksAlong(sheet, points_m),
          }),
        );
    });
});

/** Quadrilaterals that face up. */
class Quads {
  private readonly positions: number[] = [];
  private readonly triangles: number[] = [];

  /** Anticlockwise. */
  add(...corners: (readonly number[])[]): void {
    const first = this.positions.length / 3;
    for (const corner of corners) this.positions.push(corner[0], corner[1], corner[2]);
    this.triangles.push(first, first + 1, first + 2, first, first + 2, first + 3);
  }

  get model(): Model {
    return { positions: Float64Array.from(this.positions), triangles: Uint32Array.from(this.triangles) };
  }
}

function facingUp({ positions, triangles }: Model): Shaded {
  const normals = new Float32Array(positions.length).map((_, at) => Number(at % 3 === 2));
  const positionOf = new Uint32Array(positions.length / 3).map((_, vertex) => vertex);
  return { positions, positionOf, normals, uvs: undefined, groups: [{ material: 0, triangles }] };
}

function addRibbon(quads: Quads, reader: SheetReader, flooded: Flooded, widthM: number, line: Line): void {
  const { spacingM, cornerM } = reader.sheet;
  const { area, heightsM, levelsM } = flooded;
  const points = densified(line, 2 * spacingM);
  const sections = points.map(([eastM, northM, levelM], at) => {
    const [column, row] = [Math.round((eastM - cornerM[0]) / spacingM), Math.round((cornerM[1] - northM) / spacingM)];
    const nearest = (row - area.row) * area.width + column - area.column;
    const [before, after] = [points[at - 1] ?? points[at], points[at + 1] ?? points[at]];
    const [east, north] = [after[0] - before[0], after[1] - before[1]];
    const scale = (RIBBON_WIDENING * widthM) / 2 / (Math.hypot(east, north) || 1);
    const upM = Math.max(levelM, heightsM[nearest] + RIBBON_LIFT * spacingM);
    const sideOf = (sign: number) => [eastM - sign * scale * north, northM + sign * scale * east, upM];
    return { left: sideOf(1), right: sideOf(-1), isStill: !Number.isNaN(levelsM[nearest]) };
  });
  for (let at = 1; at < sections.length; at++) {
    const [from, to] = [sections[at - 1], sections[at]];
    if (!(from.isStill && to.isStill)) quads.add(from.left, from.right, to.right, to.left);
  }
}

interface WaterBlock {
  readonly block: Tile;
  readonly stillLevelsM: readonly number[];
  readonly rivers: readonly Pick<River, 'widthM' | 'pointsM'>[];
  readonly format: 'gltf' | 'usd' | undefined;
}

/** Takes away the levels of running water. */
function keepStill(levelsM: Float32Array, still: Set<number>): Float32Array {
  for (let i = 0, kept = Number.NaN; i < levelsM.length; i++) {
    if (Number.isNaN(levelsM[i]) || levelsM[i] === kept) continue;
    if (still.has(levelsM[i])) kept = levelsM[i];
    else levelsM[i] = Number.NaN;
  }
  return levelsM;
}

const waterStep = step('water', ({ reader }, { block, stillLevelsM, rivers, format }: WaterBlock) => {
  const { sheet } = reader;
  const area = clippedTo(grownBy(block, 1), sheet.grid);
  if (rivers.length === 0 && !reader.mayHold(area, 'levels')) return { shore: new Float64Array(0) };
  const levelsM = keepStill(reader.levels(area), new Set(stillLevelsM));
  const { zeroM } = reader.range;
  const flooded = { area, levelsM, heightsM: reader.heights(area) };
  // The squares that reach past the sheet's west and north edges go with the blocks there.
  const [west, north] = [block.column, block.row].map((first) => Number(first === 0));
  const cells = {
    column: block.column - west,
    row: block.row - north,
    width: block.width + west,
    height: block.height + north,
  };
  const shore = shoreIn(flooded, zeroM, cells, sheet.grid.width);
  if (!format) return { shore };

  const quads = new Quads();
  const squares = clippedTo(block, { width: sheet.grid.width - 1, height: sheet.grid.height - 1 });
  for (const [left, top, right, bottom, levelM] of coverOf(flooded, squares)) {
    const cornerAt = (column: number, row: number) => [eastOf(sheet, column), northOf(sheet, row), levelM - zeroM];
    quads.add(cornerAt(left, top), cornerAt(left, bottom), cornerAt(right, bottom), cornerAt(right, top));
  }
  for (const { widthM, pointsM } of rivers) {
    const line = Array.from({ length: pointsM.length / 3 }, (_, point) => tripleAt(pointsM, point));
    for (const stretch of stretchesOver(sheet, { ...block, width: block.width + 1, height: block.height + 1 }, line))
      addRibbon(quads, reader, flooded, widthM, stretch);
  }
  const { model } = quads;
  if (model.triangles.length === 0) return { shore };
  return format === 'gltf' ? { shore, gltf: gltfMeshOf(facingUp(model)) } : { shore, usd: surfaceOf(model, WATER) };
});

export const WATER_STEPS = [riverStep, waterStep];

/** Writes whatever water there is, with a mesh if the target has a `format` for one. Returns what the manifest says of it. */
export async function writeWater(writer: Writer, format: WaterBlock['format']) {
  const { sheet, source, stored, desk } = writer;
  // Over the relief of an irregular body, no level is flat.
  if (!source.ground.hasWater || sheet.projection === 'tangent_plane') return null;
  const pieces = listingsOf(source, sheet).flatMap((each, listing) =>
    Array.from({ length: each.pieceCount() }, (_, piece) => ({ listing, piece })),
  );
  const rivers: River[] = [];
  for await (const some of writer.each(riverStep, pieces)) for (const river of some) rivers.push(river);

  const blocks = blockTilesOf(sheet);
  const stillLevelsM = [...new Set(Object.values(stored[0].blocks).flatMap((block) => block.stillLevelsM))];
  const shares = blocks.map((): Pick<River, 'widthM' | 'pointsM'>[] => []);
  for (const { widthM, pointsM, blocks: crossed } of format ? rivers : [])
    for (const index of crossed) shares[index].push({ widthM, pointsM });
  const inputs = blocks
    .map((block, index) => ({ block, stillLevelsM, rivers: shares[index], format }))
    .filter((input) => stillLevelsM.length > 0 || input.rivers.length > 0);
  const shores: Float64Array[] = [];
  let scene: GltfScene | undefined;
  let layer: PrimWriter | undefined;
  for await (const { shore, gltf, usd } of writer.each(waterStep, inputs, ({ block }) => block)) {
    const name = `water_${shores.push(shore) - 1}`;
    if (gltf) {
      scene ??= GltfScene.binary(desk.create(WATER_FILES.gltf), [WATER], inputs.length);
      scene.add({ name, transform: '', mesh: gltf });
    }
    if (usd) {
      layer ??= new PrimWriter(desk.create(WATER_FILES.usd), 'Water');
      layer.addMesh(name, usd);
    }
  }
  (scene ?? layer)?.finish();

  const placed = (ring: number[][]) =>
    toMillimetres(ring.map(([column, row]) => [eastOf(sheet, column), northOf(sheet, row)]));
  const bodies = bodiesOf(shores).map(({ levelM, outline, islands, squares }) => ({
    kind: levelM === 0 ? 'sea' : 'lake',
    level_m: Math.round(1000 * (levelM - writer.heights.zeroM)) / 1000,
    area_m2: Math.round(squares * sheet.spacingM ** 2),
    outline_m: placed(outline),
    islands_m: islands.map(placed),
  }));
  if (rivers.length + bodies.length === 0) return null;
  writer.write(WATER_FILES.list, listsText({ rivers: rivers.map(({ text }) => text), bodies }));
  const mesh = scene ? WATER_FILES.gltf : layer ? WATER_FILES.usd : null;
  return { file: WATER_FILES.list, mesh, rivers: rivers.length, bodies: bodies.length };
}
