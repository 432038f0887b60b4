/** Draws one frame: shadows, ground, rocks and sky. */
import {
  BufferAttribute,
  BufferGeometry,
  Frustum,
  Matrix4,
  Mesh,
  PerspectiveCamera,
  Scene,
  ShaderMaterial,
  Sphere,
  Vector3,
  type WebGLRenderer,
} from 'three';
import { RADIANS_PER_DEGREE } from '../../../core/math/curves.ts';
import type { Triple } from '../../../core/math/rotation.ts';
import type { SceneOutline } from '../../../outputs/view/scene.ts';
import type { ViewTile } from '../../../outputs/view/tile.ts';
import type { Sun } from '../../../surface/lighting.ts';
import { Drape, type Tints } from './drape.ts';
import { GroundMeshes } from './ground-meshes.ts';
import { Lighting } from './lighting.ts';
import type { Orbit } from './orbit.ts';
import type { Eye, Quadtree } from './quadtree.ts';
import { type Quality, startRenderer } from './quality.ts';
import { RockMeshes } from './rock-meshes.ts';
import { SKY } from './shaders.ts';

const VIEW_DEGREES = 42;

export interface Frame {
  readonly outline: SceneOutline;
  readonly tiles: ViewTile[];
  readonly orbit: Orbit;
  readonly sun: Sun;
  readonly brightness: number;
  readonly tints: Tints | undefined;
  readonly isMoving: boolean;
}

export class Stage {
  readonly quality: Quality;
  private readonly renderer: WebGLRenderer;
  private readonly camera = new PerspectiveCamera(VIEW_DEGREES);
  private readonly lighting: Lighting;
  private readonly drape = new Drape();
  private readonly ground: GroundMeshes;
  readonly rocks: RockMeshes;
  private readonly casters = new Scene();
  private readonly backdrop = new Scene();
  private outline: SceneOutline | undefined;

  constructor(private readonly canvas: HTMLCanvasElement) {
    ({ renderer: this.renderer, quality: this.quality } = startRenderer(canvas));
    this.lighting = new Lighting(this.quality.shadowSide);
    const uniforms = { ...this.lighting.uniforms, ...this.drape.uniforms };
    this.ground = new GroundMeshes(uniforms, this.quality);
    this.rocks = new RockMeshes(uniforms);
    this.casters.add(this.ground.group, this.rocks.group);
    const screen = new BufferAttribute(Float32Array.of(-1, -1, 0, 3, -1, 0, -1, 3, 0), 3);
    const sky = new Mesh(
      new BufferGeometry().setAttribute('position', screen),
      new ShaderMaterial({ ...SKY, uniforms }),
    );
    this.backdrop.add(Object.assign(sky, { frustumCulled: false, renderOrder: 1 }), this.ground.walls);
  }

  get rockCount(): number {
    return this.rocks.count;
  }

  private get size(): [number, number] {
    return [Math.max(1, this.canvas.clientWidth), Math.max(1, this.canvas.clientHeight)];
  }

  /** The angle across a CSS pixel in the middle of the view, in radians. */
  get pixelAngle(): number {
    return (2 * Math.tan((VIEW_DEGREES / 2) * RADIANS_PER_DEGREE)) / this.size[1];
  }

  get halfAngles(): number[] {
    return this.size.map((side) => Math.atan((this.pixelAngle * side) / 2));
  }

  /** Puts the camera where the orbit says. */
  aim(orbit: Orbit, ground: Quadtree): Eye {
    const { camera, size } = this;
    const { eye, target, top, altitudeM } = orbit.pose(ground);
    camera.position.set(...eye);
    camera.up.set(...top);
    camera.lookAt(...target);
    camera.aspect = size[0] / size[1];
    camera.near = 0.2 * Math.min(altitudeM, orbit.distanceM);
    camera.far = 2 * orbit.distanceM + 20 * ground.layout.rootSideM;
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    const frustum = new Frustum().setFromProjectionMatrix(
      new Matrix4().multiplyMatrices(camera.projectionMatrix, camera.matrixWorldInverse),
    );
    return {
      position: eye,
      focus: orbit.focus,
      cellAngle: this.quality.cellPixels * this.pixelAngle,
      sees: (centre, radiusM) => frustum.intersectsSphere(new Sphere(new Vector3(...centre), radiusM)),
    };
  }

  /** From the eye through a place on the canvas, in CSS pixels. */
  ray(x: number, y: number): [Triple, Triple] {
    const { camera, size, pixelAngle } = this;
    const direction = new Vector3((x - size[0] / 2) * pixelAngle, (size[1] / 2 - y) * pixelAngle, -1);
    return [camera.position.toArray(), direction.transformDirection(camera.matrixWorld).toArray()];
  }

  draw({ outline, tiles, orbit, sun, brightness, tints, isMoving }: Frame): void {
    const { renderer, camera, ground, rocks, lighting, quality, canvas } = this;
    const { layout } = outline;
    if (outline !== this.outline) rocks.forgetShapes();
    this.outline = outline;
    if (ground.show(outline, tiles)) {
      rocks.show(tiles, orbit.focus);
      ground.buildWalls(outline, tiles, orbit.focus);
    }
    const [width, height] = this.size.map((side) =>
      Math.ceil(side * (isMoving ? quality.movingPixelRatio : quality.pixelRatio)),
    );
    if (canvas.width !== width || canvas.height !== height) renderer.setSize(width, height, false);

    lighting.set(outline, sun, brightness, orbit.focus, camera.position.toArray());
    this.drape.show(tints, camera.position.toArray());
    const wholeM = layout.rootSideM * (layout.kind === 'globe' ? 1.1 : 0.65 * Math.hypot(layout.columns, layout.rows));
    lighting.castShadows(renderer, this.casters, orbit, camera, wholeM);
    renderer.clear();
    renderer.render(this.casters, camera);
    renderer.render(this.backdrop, camera);
    ground.freeSpent();
  }

  dispose(): void {
    this.renderer.dispose();
    this.renderer.forceContextLoss();
  }
}
