import { type Grid, type Tile, xAt, yAt } from '../core/geometry/grid.ts';
import { refuse, within } from '../core/input/errors.ts';
import type { Points } from '../core/math/points.ts';
import { meshFormatOf } from '../formats/mesh/formats.ts';
import { gridPart } from '../formats/mesh/lattice-parts.ts';
import { TRIANGLE_FORMATS } from '../formats/mesh/write.ts';
import { gridCoverage, outputType, pathField, regionField } from './output.ts';
import { originField, SiteFrame } from './site-frame.ts';
import { planTriangles, verticesPerPart } from './triangles.ts';

/** Each part also evaluates the row on either side, so fewer would waste time. */
const MIN_ROWS = 8;

function centresOf(grid: Grid, { row, width, height }: Tile): Points {
  const [x, y] = [new Float64Array(width * height), new Float64Array(width * height)];
  for (let j = row, cell = 0; j < row + height; j++) {
    for (let i = 0; i < width; i++, cell++) {
      x[cell] = xAt(grid, i + 0.5, j + 0.5);
      y[cell] = yAt(grid, i + 0.5, j + 0.5);
    }
  }
  return { x, y };
}

export const terrainMesh = outputType({
  type: 'terrain_mesh',
  description: 'The ground over a grid as triangles, with a vertex at the centre of each cell that has data.',
  fields: { path: pathField('The .glb, .gltf, .obj or .stl file to write'), region: regionField, origin: originField },
  async plan({ path, region, origin }, scene) {
    const format = within('path', () => meshFormatOf(path, TRIANGLE_FORMATS));
    const coverage = await gridCoverage(region, scene);
    const { ground, grid, spacingM } = coverage;
    const { width, height, transform: t } = grid;
    if (width < 2 || height < 2)
      refuse('region', `missing, and the base's ${width} × ${height} cells make no triangle`);
    const asked = new SiteFrame(scene.body, grid, origin);
    const loss = format !== 'obj' && asked.float32Loss();
    if (loss && format === 'stl') refuse('origin', loss);
    // A glTF's node carries its vertices out to where 32 bits could not hold them.
    const frame = loss ? new SiteFrame(scene.body, grid, 'centre') : asked;
    const isMirrored = t[1] * t[5] - t[2] * t[4] > 0;
    const rows = Math.max(MIN_ROWS, Math.ceil(verticesPerPart(format) / width));
    return planTriangles(path, format, {
      coverage,
      offset: loss ? asked.offsetOf(frame) : undefined,
      vertexCount: width * height,
      triangleCount: 2 * (width - 1) * (height - 1),
      partCount: Math.ceil(height / rows),
      partAt(index) {
        const first = index * rows;
        const row = Math.max(0, first - 1);
        const tile = { column: 0, row, width, height: Math.min(height, first + rows + 1) - row };
        const positions = frame.place(centresOf(grid, tile), ground.heightsOn(grid, tile, spacingM));
        return gridPart({ width, positions }, first, Math.min(rows, height - first), isMirrored);
      },
    });
  },
});
