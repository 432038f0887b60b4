/** The three.js objects of the tiles that are drawn. */
import {
  BufferAttribute,
  BufferGeometry,
  DataTexture,
  DoubleSide,
  Group,
  type IUniform,
  LinearFilter,
  LinearMipmapLinearFilter,
  Mesh,
  MeshBasicMaterial,
  NoColorSpace,
  ShaderMaterial,
  SRGBColorSpace,
} from 'three';
import { plus, type Triple, tripleAt } from '../../../core/math/rotation.ts';
import { sideOf } from '../../../outputs/view/layout.ts';
import type { SceneOutline } from '../../../outputs/view/scene.ts';
import type { ViewTile } from '../../../outputs/view/tile.ts';
import type { Quality } from './quality.ts';
import { GROUND } from './shaders.ts';
import { edgesOf, rimOf, strideFor, tileMesh } from './tile-mesh.ts';

/** How far a point is lifted before its shadow is looked up, in cells of the mesh. */
const SHADOW_LIFT = 0.3;
/** A plane's window is drawn as a block, this share of a root's side deep below its lowest point. */
const BLOCK_DEPTH = 0.025;
/** In linear light: north, east, south and west. */
const WALL_GREYS = [0.02, 0.028, 0.036, 0.024];

type TileObject = Mesh<BufferGeometry, ShaderMaterial>;

export class GroundMeshes {
  readonly group = new Group();
  readonly walls = new Mesh(new BufferGeometry(), new MeshBasicMaterial({ vertexColors: true, side: DoubleSide }));
  private readonly meshes = new Map<ViewTile, TileObject>();
  /** Freed only after the next frame, or the last of them would take the compiled shader with it. */
  private spent: TileObject[] = [];

  constructor(
    private readonly shared: Record<string, IUniform>,
    private readonly quality: Quality,
  ) {}

  /** Whether they differ from the last. */
  show(outline: SceneOutline, tiles: ViewTile[]): boolean {
    const shown = new Set(tiles);
    const gone = [...this.meshes].filter(([tile]) => !shown.has(tile));
    const fresh = tiles.filter((tile) => !this.meshes.has(tile));
    for (const [tile, mesh] of gone) {
      this.meshes.delete(tile);
      this.spent.push(mesh.removeFromParent());
    }
    for (const tile of fresh) {
      const mesh = this.meshOf(outline, tile);
      this.meshes.set(tile, mesh);
      this.group.add(mesh);
    }
    return gone.length + fresh.length > 0;
  }

  freeSpent(): void {
    for (const { geometry, material } of this.spent) {
      for (const part of [geometry, material, material.uniforms.normals.value, material.uniforms.colours.value])
        part.dispose();
    }
    this.spent = [];
  }

  private meshOf({ layout, isInSea }: SceneOutline, tile: ViewTile): TileObject {
    const { meshCells, anisotropy } = this.quality;
    const { positions, uvs, triangles } = tileMesh(layout, tile, meshCells, isInSea);
    const geometry = new BufferGeometry()
      .setAttribute('position', new BufferAttribute(positions, 3))
      .setAttribute('uv', new BufferAttribute(uvs, 2))
      .setIndex(new BufferAttribute(triangles, 1));
    const picture = (bytes: Uint8Array, colorSpace: string) => {
      const value = new DataTexture(bytes, tile.cells + 1, tile.cells + 1);
      const filters =
        anisotropy > 1 ? { minFilter: LinearMipmapLinearFilter, generateMipmaps: true } : { minFilter: LinearFilter };
      return {
        value: Object.assign(value, { ...filters, magFilter: LinearFilter, anisotropy, colorSpace, needsUpdate: true }),
      };
    };
    const uniforms = {
      ...this.shared,
      normals: picture(tile.normals, NoColorSpace),
      colours: picture(tile.colours, SRGBColorSpace),
      cells: { value: tile.cells },
      lift: { value: (SHADOW_LIFT * sideOf(layout, tile.key)) / Math.min(tile.meshCells, meshCells) },
    };
    const mesh = new Mesh(geometry, new ShaderMaterial({ ...GROUND, uniforms, side: DoubleSide }));
    mesh.position.set(...tile.centre);
    return mesh;
  }

  /** The sides of the block, down to the sea if it is in one. `origin` is any point near the eye. */
  buildWalls({ layout, isInSea }: SceneOutline, tiles: ViewTile[], origin: Triple): void {
    const panels: { from: Triple; to: Triple; grey: number }[] = [];
    for (const tile of tiles) {
      const [rim, shift] = [rimOf(layout, tile.key), plus(tile.centre, origin, -1)];
      for (const [side, edge] of edgesOf(tile.meshCells, strideFor(tile, this.quality.meshCells)).entries()) {
        const tops = rim[side] ? edge.map((node) => plus(shift, tripleAt(tile.positions, node))) : [];
        for (const [index, to] of tops.slice(1).entries())
          if (!Number.isNaN(tops[index][2] + to[2])) panels.push({ from: tops[index], to, grey: WALL_GREYS[side] });
      }
    }
    const lowest = panels.reduce((least, { to }) => Math.min(least, to[2]), Infinity);
    const floor = isInSea ? -origin[2] : lowest - BLOCK_DEPTH * layout.rootSideM;
    const under = ([x, y]: Triple) => [x, y, floor];
    const corners = panels.flatMap(({ from, to }) => [from, to, under(to), from, under(to), under(from)].flat());
    const colours = Float32Array.from(corners, (_, at) => panels[Math.floor(at / 18)].grey);
    this.walls.geometry.dispose();
    this.walls.geometry = new BufferGeometry()
      .setAttribute('position', new BufferAttribute(Float32Array.from(corners), 3))
      .setAttribute('color', new BufferAttribute(colours, 3));
    this.walls.position.set(...origin);
  }
}
