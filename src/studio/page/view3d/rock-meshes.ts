/** The boulders and plants of all drawn tiles, with one draw for each shape. */
import {
  BufferAttribute,
  BufferGeometry,
  Color,
  Group,
  InstancedMesh,
  type IUniform,
  Matrix3,
  Matrix4,
  Raycaster,
  ShaderMaterial,
  SRGBColorSpace,
  Vector3,
} from 'three';
import { plus, type Triple } from '../../../core/math/rotation.ts';
import type { TileRocks } from '../../../outputs/view/rocks.ts';
import type { ViewTile } from '../../../outputs/view/tile.ts';
import { ROCK } from './shaders.ts';

export class RockMeshes {
  readonly group = new Group();
  count = 0;
  private readonly material: ShaderMaterial;
  private shapes = new Map<string, BufferGeometry>();

  constructor(shared: Record<string, IUniform>) {
    this.material = new ShaderMaterial({ ...ROCK, uniforms: shared });
  }

  /** For a new scene, whose shapes have the old ones' names. */
  forgetShapes(): void {
    for (const geometry of this.shapes.values()) geometry.dispose();
    this.shapes.clear();
  }

  /** Copies count from `origin`, which is near the eye so that the nearest are the most exact. */
  show(tiles: ViewTile[], origin: Triple): void {
    const byShape = new Map<string, { tile: ViewTile; rocks: TileRocks }[]>();
    for (const tile of tiles) {
      for (const rocks of tile.rocks) byShape.set(rocks.shape, [...(byShape.get(rocks.shape) ?? []), { tile, rocks }]);
    }
    for (const mesh of this.group.children as InstancedMesh[]) mesh.dispose();
    this.group.clear().position.set(...origin);
    for (const [shape, geometry] of this.shapes)
      if (!byShape.has(shape) && this.shapes.delete(shape)) geometry.dispose();

    const [matrix, colour] = [new Matrix4(), new Color()];
    this.count = 0;
    for (const parts of byShape.values()) {
      const count = parts.reduce((sum, { rocks }) => sum + rocks.nodes.length, 0);
      const mesh = new InstancedMesh(this.geometryOf(parts[0].rocks), this.material, count);
      let index = 0;
      for (const { tile, rocks } of parts) {
        const shift = plus(tile.centre, origin, -1);
        for (const [copy, node] of rocks.nodes.entries()) {
          matrix.identity();
          for (let at = 0; at < 12; at++)
            matrix.elements[at] = rocks.matrices[12 * copy + at] + (at % 4 === 3 ? shift[at >> 2] : 0);
          const [red, green, blue] = tile.colours.subarray(4 * node);
          mesh.setMatrixAt(index, matrix.transpose());
          // The golden ratio spreads the shades of neighbouring plants evenly.
          if (rocks.colour) colour.setRGB(...rocks.colour).multiplyScalar(0.75 + 0.6 * ((copy * 0.618034) % 1));
          else colour.setRGB(red / 255, green / 255, blue / 255, SRGBColorSpace);
          mesh.setColorAt(index++, colour);
        }
      }
      mesh.frustumCulled = false;
      this.group.add(mesh);
      this.count += count;
    }
  }

  /** Where a ray first meets a rock within `reachM`, and the way that the rock faces there. */
  hit(from: Triple, direction: Triple, reachM: number): { position: Triple; normal: Triple } | undefined {
    this.group.updateMatrixWorld();
    const ray = new Raycaster(new Vector3(...from), new Vector3(...direction), 0, reachM);
    const [first] = ray.intersectObject<InstancedMesh>(this.group);
    if (!first?.face || first.instanceId === undefined) return undefined;
    const matrix = first.object.getMatrixAt(first.instanceId, new Matrix4());
    const normal = first.face.normal.clone().applyNormalMatrix(new Matrix3().getNormalMatrix(matrix));
    return { position: first.point.toArray(), normal: normal.toArray() };
  }

  private geometryOf({ shape, positions, triangles }: TileRocks): BufferGeometry {
    const known = this.shapes.get(shape);
    if (known) return known;
    const geometry = new BufferGeometry()
      .setAttribute('position', new BufferAttribute(positions, 3))
      .setIndex(new BufferAttribute(triangles, 1));
    geometry.computeVertexNormals();
    this.shapes.set(shape, geometry);
    return geometry;
  }
}
