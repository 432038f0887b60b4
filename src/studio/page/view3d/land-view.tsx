/** The land that follows the brush, cut into the 3D view's tiles here in the page. */
import { useCallback, useState } from 'preact/hooks';
import type { LiveLand } from '../../../commands/painted/live.ts';
import { clamp, lerp, RADIANS_PER_DEGREE } from '../../../core/math/curves.ts';
import { type Triple, unit } from '../../../core/math/rotation.ts';
import { type Layout, layoutOver, pointOf, type TileKey } from '../../../outputs/view/layout.ts';
import type { ViewTile } from '../../../outputs/view/tile.ts';
import { Plane } from '../../../terrain/bodies/plane.ts';
import { GroundView } from './ground-view.tsx';
import type { TileSource } from './source.ts';

const MOST_MESH_CELLS = 64;
/** The mean reflectance of a palette's land, which sets the exposure. */
const BRIGHTNESS = 0.3;

/** Reads one of `stride` values a cell, between the cells' centres. */
const readerOf =
  ({ width, height, cellM }: LiveLand, values: ArrayLike<number>, stride = 1) =>
  (x: number, y: number, band = 0) => {
    const [u, v] = [clamp(x / cellM - 0.5, 0, width - 1), clamp(-y / cellM - 0.5, 0, height - 1)];
    const [i, j] = [Math.min(Math.floor(u), width - 2), Math.min(Math.floor(v), height - 2)];
    const along = (cell: number) => lerp(values[stride * cell + band], values[stride * (cell + 1) + band], u - i);
    return lerp(along(j * width + i), along((j + 1) * width + i), v - j);
  };

function tileOf(land: LiveLand, layout: Layout, key: TileKey, cells: number): ViewTile {
  const [topAt, colourAt, waterAt] = [
    readerOf(land, land.topsM),
    readerOf(land, land.rgb, 3),
    readerOf(land, land.water),
  ];
  const meshCells = Math.min(cells, MOST_MESH_CELLS);
  const [count, stride, stepM] = [(cells + 1) ** 2, cells / meshCells, land.cellM / 2];
  const [heightsM, slopesDeg] = [new Float32Array(count), new Float32Array(count)];
  const [normals, colours] = [new Uint8Array(4 * count), new Uint8Array(4 * count)];
  const positions = new Float32Array(3 * (meshCells + 1) ** 2);
  const [[west, north], [east, south]] = [pointOf(layout, key, 0, 0), pointOf(layout, key, 1, 1)];
  const [middleX, middleY] = [(west + east) / 2, (north + south) / 2];
  const centre: Triple = [middleX, middleY, topAt(middleX, middleY)];
  for (let node = 0, vertex = 0; node < count; node++) {
    const [column, row] = [node % (cells + 1), Math.floor(node / (cells + 1))];
    const [x, y] = [lerp(west, east, column / cells), lerp(north, south, row / cells)];
    const normal = unit([
      topAt(x - stepM, y) - topAt(x + stepM, y),
      topAt(x, y - stepM) - topAt(x, y + stepM),
      2 * stepM,
    ]);
    heightsM[node] = topAt(x, y);
    slopesDeg[node] = Math.acos(normal[2]) / RADIANS_PER_DEGREE;
    for (let axis = 0; axis < 3; axis++) {
      normals[4 * node + axis] = Math.round(127.5 * (normal[axis] + 1));
      colours[4 * node + axis] = colourAt(x, y, axis);
    }
    colours[4 * node + 3] = waterAt(x, y);
    if (column % stride === 0 && row % stride === 0)
      positions.set([x - middleX, y - middleY, heightsM[node] - centre[2]], 3 * vertex++);
  }
  return {
    key,
    cells,
    meshCells,
    centre,
    positions,
    heightsM,
    slopesDeg,
    normals,
    colours,
    brightness: BRIGHTNESS,
    rocks: [],
  };
}

function landSource(land: LiveLand): TileSource {
  const { width, height, cellM, isInSea } = land;
  const layout = layoutOver(new Plane(), { minX: 0, maxX: width * cellM, minY: -height * cellM, maxY: 0 }, cellM);
  return {
    outline: {
      layout,
      isInSea,
      spanM: 0.55 * Math.hypot(width, height) * cellM,
      sun: { azimuthDegrees: 300, elevationDegrees: 28 },
      northDegrees: 0,
      ambient: 0.25,
      air: 'clear',
      hasRocks: false,
      needsOnlyHeights: false,
      facing: [1, 0, 0],
    },
    lanes: 16,
    isInstant: true,
    tiles: async (keys, cells) => keys.map((key) => tileOf(land, layout, key, cells)),
  };
}

export function LandView({ land, problem }: { land: LiveLand; problem?: string }) {
  const [fault, setFault] = useState<Error | null>(null);
  const open = useCallback(async () => landSource(land), [land]);
  return <GroundView open={open} onFault={setFault} problem={problem ?? fault?.message} isBeside />;
}
