/** All of a scene from above, as a small picture whose axes are its x and y, or its longitude and latitude. */
import type { Window } from '../../../core/geometry/grid.ts';
import { clamp, lerp } from '../../../core/math/curves.ts';
import { dot, type Triple, UP } from '../../../core/math/rotation.ts';
import { locate, rootCount } from '../../../outputs/view/layout.ts';
import { pointAt } from '../../../terrain/bodies/geography.ts';
import { axesAt } from '../view3d/orbit.ts';
import type { TileSource } from '../view3d/source.ts';

export interface GroundMap {
  readonly window: Window;
  /** Metres to a unit of y: 1 on a plane. */
  readonly unitM: number;
  readonly isWhole: boolean;
  readonly image: ImageData;
}

const [WIDTH_PX, HEIGHT_PX] = [440, 330];
/** East, north and up. */
const SUN: Triple = [-0.5, 0.5, Math.SQRT1_2];

/** Null where surface coordinates are bent across the view, so that no rectangle on it would be true. */
export async function groundMap(source: TileSource): Promise<GroundMap | null> {
  const { layout } = source.outline;
  const isWhole = layout.kind === 'globe';
  if (!isWhole && layout.coordinates) return null;
  const window = isWhole ? { minX: -180, maxX: 180, minY: -90, maxY: 90 } : layout.window;
  const cells = rootCount(layout) > 2 ? 64 : 128;
  const roots = Array.from({ length: rootCount(layout) }, (_, root) => ({ root, level: 0, i: 0, j: 0 }));
  const tiles = await source.tiles(roots, cells);
  const sides = [window.maxX - window.minX, window.maxY - window.minY];
  const [width, height] = sides.map((side) => Math.ceil(side * Math.min(WIDTH_PX / sides[0], HEIGHT_PX / sides[1])));
  const image = new ImageData(width, height);
  // Dark ground is brightened, as the 3D view's exposure does.
  const gain = clamp((0.2 / tiles[0].brightness) ** 0.45, 1, 2.5);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const x = lerp(window.minX, window.maxX, ((pixel % width) + 0.5) / width);
    const y = lerp(window.maxY, window.minY, (Math.floor(pixel / width) + 0.5) / height);
    const point: Triple = isWhole ? pointAt([1, 1], [x, y]) : [x, y, 0];
    const { root, u, v } = locate(layout, point);
    const { colours, normals } = tiles[root];
    const at = 4 * (Math.round(v * cells) * (cells + 1) + Math.round(u * cells));
    const normal: Triple = [normals[at] / 127.5 - 1, normals[at + 1] / 127.5 - 1, normals[at + 2] / 127.5 - 1];
    const [east, north, up] = axesAt(layout, isWhole ? point : UP).map((axis) => dot(axis, normal));
    const light = gain * (0.25 + 1.1 * Math.max(0, dot([east, north, up], SUN)));
    image.data.set([light * colours[at], light * colours[at + 1], light * colours[at + 2], 255], 4 * pixel);
  }
  return { window, isWhole, image, unitM: isWhole ? (Math.PI * layout.radiusM) / 180 : 1 };
}
