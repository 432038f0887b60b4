/** Quantized-mesh tiles of a whole body, in degrees. Level 0 has two, and rows count from the south. */
import { clippedTo, grownBy, type Tile, type Window, xAt, yAt } from '../../../core/geometry/grid.ts';
import { InputError } from '../../../core/input/errors.ts';
import { clamp, RADIANS_PER_DEGREE as RADIANS } from '../../../core/math/curves.ts';
import { quantizedMesh, TOP_LEVEL } from '../../../formats/quantized-mesh.ts';
import type { Area } from '../area.ts';
import type { SheetReader } from '../blocks.ts';
import { cut, type Sheet } from '../sheet.ts';
import { step } from '../writer.ts';
import { deepestLevel, degreesOf, tilesOver, uncrossed } from './pyramid.ts';
import type { Target } from './target.ts';

/** Cesium chooses levels for tiles of this many cells a side. */
const CELLS = 64;
const MOST_TILES = 2 ** 18;
const LAYER_FILE = 'layer.json';

/** A region that crosses the antimeridian or holds a pole takes all longitudes. */
function windowOf(area: Area): Window {
  const window = degreesOf(area);
  const [minY, maxY] = [Math.max(-90, window.minY), Math.min(90, window.maxY)];
  return uncrossed({ ...window, minY, maxY }, minY === -90 || maxY === 90);
}

function levelOf(area: Area, level: number) {
  const { minX, minY, maxX, maxY } = level === 0 ? { minX: -180, minY: -90, maxX: 180, maxY: 90 } : windowOf(area);
  const tileDegrees = 180 / 2 ** level;
  const [[startX, across], [startY, up]] = [
    tilesOver(minX + 180, maxX + 180, tileDegrees),
    tilesOver(minY + 90, maxY + 90, tileDegrees),
  ];
  const [endX, endY] = [startX + across - 1, startY + up - 1];
  const pitch = tileDegrees / CELLS;
  const sheet: Sheet = {
    grid: {
      width: across * CELLS + 1,
      height: up * CELLS + 1,
      transform: [
        startX * tileDegrees - 180 - pitch / 2,
        pitch,
        0,
        (endY + 1) * tileDegrees - 90 + pitch / 2,
        0,
        -pitch,
      ],
    },
    projection: 'geographic',
    spacingM: pitch * area.source.body.metresPerUnit,
    origin: [0, 0],
    cornerM: [0, 0],
  };
  return { sheet, available: { startX, startY, endX, endY } };
}

function tileOf(reader: SheetReader, tile: Tile, radiusM: number): Uint8Array {
  const { grid, spacingM } = reader.sheet;
  const around = clippedTo(grownBy(tile, 1), grid);
  const aroundM = reader.heights(around);
  const side = CELLS + 1;
  const [heightsM, positions, normals] = [1, 3, 3].map((size) => new Float64Array(size * side * side));
  for (let vertex = 0; vertex < heightsM.length; vertex++) {
    const [column, row] = [tile.column + (vertex % side), tile.row + Math.floor(vertex / side)];
    const [i, j] = [column - around.column, row - around.row];
    const [longitude, latitude] = [xAt(grid, column + 0.5, 0) * RADIANS, yAt(grid, 0, row + 0.5) * RADIANS];
    const [west, east] = [i - 1, i + 1].map((at) => clamp(at, 0, around.width - 1));
    const [north, south] = [j - 1, j + 1].map((at) => clamp(at, 0, around.height - 1));
    const heightAt = (across: number, down: number) => aroundM[down * around.width + across];
    const [ring, sine] = [Math.cos(latitude), Math.sin(latitude)];
    const riseEast = (heightAt(east, j) - heightAt(west, j)) / ((east - west) * spacingM * Math.max(ring, 0.01));
    const riseNorth = (heightAt(i, north) - heightAt(i, south)) / ((south - north) * spacingM);
    const [x, y] = [Math.cos(longitude), Math.sin(longitude)];
    heightsM[vertex] = heightAt(i, j);
    positions.set(
      [ring * x, ring * y, sine].map((part) => part * (radiusM + heightsM[vertex])),
      3 * vertex,
    );
    const outward = ring + riseNorth * sine;
    normals.set([outward * x + riseEast * y, outward * y - riseEast * x, sine - riseNorth * ring], 3 * vertex);
  }
  return quantizedMesh({ side, radiusM, heightsM, positions, normals });
}

const tileStep = step('tile', ({ reader, source }, tile: Tile) => tileOf(reader, tile, source.body.meanRadiusM));

export const cesium: Target = (area) => {
  const { body } = area.source;
  if (!body.whole) throw new InputError('cesium is for a whole body; for a plane or a site use terrarium or gltf');
  const maxzoom = deepestLevel(area, (180 * body.metresPerUnit) / CELLS, 'level');
  const levels = Array.from({ length: maxzoom + 1 }, (_, level) => levelOf(area, level));
  const { width, height } = levels[maxzoom].sheet.grid;
  if (width * height > MOST_TILES * CELLS ** 2)
    throw new InputError(`level ${maxzoom} would take over ${MOST_TILES} tiles; raise --spacing, or lower --extent`);
  return {
    sheets: levels.map(({ sheet }) => sheet),
    reads: [],
    writingNs: 1500,
    steps: [tileStep],
    async write(writer) {
      const tiles = levels.flatMap(({ sheet, available: { startX, endY } }, level) =>
        cut(sheet, [CELLS + 1, CELLS + 1], 1).map((tile) => ({
          ...tile,
          sheet: level,
          name: `${level}/${startX + tile.x}/${endY - tile.y}.terrain`,
        })),
      );
      let index = 0;
      for await (const bytes of writer.each(tileStep, tiles, (tile) => tile)) writer.write(tiles[index++].name, bytes);
      const layer = {
        tilejson: '2.1.0',
        format: 'quantized-mesh-1.0',
        version: '1.0.0',
        scheme: 'tms',
        projection: 'EPSG:4326',
        bounds: [-180, -90, 180, 90],
        maxzoom,
        tiles: ['{z}/{x}/{y}.terrain'],
        extensions: ['octvertexnormals'],
        available: levels.map(({ available }) => [available]),
      };
      writer.write(LAYER_FILE, `${JSON.stringify(layer, null, 2)}\n`);
      const radiusM = body.meanRadiusM;
      return {
        stepM: (writer.heights.highestM - writer.heights.lowestM) / TOP_LEVEL,
        settings: { layer: LAYER_FILE, radius_m: radiusM, maxzoom },
        steps: [
          'Serve this folder. In CesiumJS, with its address as url:',
          `  const ellipsoid = (Cesium.Ellipsoid.default = new Cesium.Ellipsoid(${[radiusM, radiusM, radiusM].join(', ')}));`,
          '  const terrainProvider = await Cesium.CesiumTerrainProvider.fromUrl(url, { ellipsoid, requestVertexNormals: true });',
          "  new Cesium.Viewer('map', { terrainProvider, baseLayer: false });",
        ],
      };
    },
  };
};
