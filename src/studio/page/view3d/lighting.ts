/** The uniforms that every shader shares: sun, air, exposure and cast shadows. */
import {
  type Camera,
  DepthTexture,
  DoubleSide,
  LessEqualCompare,
  LinearFilter,
  Matrix4,
  MeshBasicMaterial,
  OrthographicCamera,
  RedFormat,
  type Scene,
  Vector3,
  type WebGLRenderer,
  WebGLRenderTarget,
} from 'three';
import { RADIANS_PER_DEGREE } from '../../../core/math/curves.ts';
import { plus, type Triple, times } from '../../../core/math/rotation.ts';
import type { SceneOutline } from '../../../outputs/view/scene.ts';
import { DEEP_WATER } from '../../../surface/light-levels.ts';
import { type Sun, towardSun, turned } from '../../../surface/lighting.ts';
import { axesAt, type Orbit } from './orbit.ts';
import { lengthOf, upAt } from './quadtree.ts';

interface Air {
  depth: number;
  leastAmbient: number;
  colours: Record<'zenith' | 'horizon' | 'sunColour' | 'shadeColour', Triple>;
}

const AIRS: Record<SceneOutline['air'], Air> = {
  none: {
    depth: 0,
    leastAmbient: 0.035,
    colours: { zenith: [0, 0, 0], horizon: [0, 0, 0], sunColour: [1, 0.985, 0.96], shadeColour: [0.95, 1, 1.1] },
  },
  dusty: {
    depth: 0.12,
    leastAmbient: 0.1,
    colours: {
      zenith: [0.3, 0.2, 0.13],
      horizon: [0.68, 0.48, 0.3],
      sunColour: [1, 1, 1],
      shadeColour: [1, 0.92, 0.85],
    },
  },
  clear: {
    depth: 0.045,
    leastAmbient: 0.2,
    colours: {
      zenith: [0.1, 0.25, 0.66],
      horizon: [0.5, 0.66, 0.92],
      sunColour: [1.08, 1, 0.86],
      shadeColour: [0.7, 0.95, 1.4],
    },
  },
};

/** The light that level, sunlit ground of the mean albedo is exposed to. */
const KEY_LIGHT = 0.24;
/** Exposure makes up for only this power of a change in albedo or sun, so that the change still shows. */
const ADAPTATION = 0.75;
/** The radius of each shadow map, in distances from the eye to its focus. */
const SHADOW_RADII = [0.9, 6];
const CASTER_REACH = 12;
const TO_TEXTURE = new Matrix4().makeTranslation(0.5, 0.5, 0.5).scale(new Vector3(0.5, 0.5, 0.5));

const uniform = <Value>(value: Value) => ({ value });

function shadowMap(side: number): WebGLRenderTarget {
  const depthTexture = new DepthTexture(side, side);
  Object.assign(depthTexture, { compareFunction: LessEqualCompare, minFilter: LinearFilter, magFilter: LinearFilter });
  return new WebGLRenderTarget(side, side, { depthTexture, format: RedFormat });
}

export class Lighting {
  readonly uniforms;
  private readonly maps: WebGLRenderTarget[];
  private readonly caster = new MeshBasicMaterial({ colorWrite: false, side: DoubleSide });

  constructor(private readonly shadowSide: number) {
    this.maps = SHADOW_RADII.map(() => shadowMap(shadowSide));
    this.uniforms = {
      sun: uniform(new Vector3()),
      eyeUp: uniform(new Vector3()),
      eyeHeight: uniform(0),
      curvature: uniform(0),
      airDepth: uniform(0),
      airHeight: uniform(1),
      zenith: uniform(new Vector3()),
      horizon: uniform(new Vector3()),
      sunColour: uniform(new Vector3()),
      shadeColour: uniform(new Vector3()),
      sea: uniform(new Vector3()),
      exposure: uniform(1),
      ambient: uniform(0),
      nearShadows: uniform(this.maps[0].depthTexture),
      farShadows: uniform(this.maps[1].depthTexture),
      toShadows: uniform([new Matrix4(), new Matrix4()]),
      shadowTexels: uniform(new Vector3(0, 0, 1 / shadowSide)),
    };
  }

  /** The sun is as seen from the focus, so that what is looked at is never in the night. */
  set(outline: SceneOutline, sun: Sun, brightness: number, focus: Triple, eye: Triple): void {
    const { uniforms } = this;
    const { layout } = outline;
    const { depth, leastAmbient, colours } = AIRS[outline.air];
    const [east, north, up] = axesAt(layout, focus);
    const local = towardSun(turned(sun, outline.northDegrees));
    uniforms.sun.value.set(...plus(plus(times(east, local[0]), north, local[1]), up, local[2]));
    uniforms.eyeUp.value.set(...upAt(layout, eye));
    uniforms.eyeHeight.value = layout.kind === 'globe' ? lengthOf(eye) - layout.radiusM : eye[2];
    uniforms.curvature.value = layout.kind === 'globe' ? 1 / layout.radiusM : 0;
    // A whole world on a plane is seen through much air, which would wash out its gentle relief.
    uniforms.airDepth.value = outline.isInSea ? depth / 3 : depth;
    uniforms.airHeight.value = layout.kind === 'globe' ? layout.radiusM / 250 : Math.min(2500, layout.rootSideM / 3);
    for (const [name, colour] of Object.entries(colours)) uniforms[name as keyof Air['colours']].value.set(...colour);
    uniforms.sea.value.set(...times(DEEP_WATER, Number(outline.isInSea)));

    const sunlight = Math.max(0.1, Math.abs(Math.sin(sun.elevationDegrees * RADIANS_PER_DEGREE)));
    // A whole body seen from afar has its noon in view too.
    const noon = Math.min(0.75, uniforms.curvature.value * uniforms.eyeHeight.value);
    const level = Math.max(sunlight, noon);
    uniforms.ambient.value = Math.max(outline.ambient, leastAmbient) * Math.min(1, 2 * level + 0.2);
    const meanLight = brightness * (level + uniforms.ambient.value);
    uniforms.exposure.value = (KEY_LIGHT / 0.1) * (0.1 / Math.max(1e-4, meanLight)) ** ADAPTATION;
  }

  /** Draws the ground from the sun: finely around the focus, and coarsely beyond if there is more of it. */
  castShadows(renderer: WebGLRenderer, casters: Scene, orbit: Orbit, camera: Camera, wholeM: number): void {
    const { sun, toShadows, shadowTexels } = this.uniforms;
    casters.overrideMaterial = this.caster;
    for (const [index, map] of this.maps.entries()) {
      const isNeeded = index === 0 || SHADOW_RADII[0] * orbit.distanceM < wholeM;
      // In steps, so that the edges of shadows do not crawl while zooming.
      const radiusM = Math.min(
        1.15 * wholeM,
        2 ** (Math.ceil(3 * Math.log2(SHADOW_RADII[index] * orbit.distanceM)) / 3),
      );
      const texelM = (2 * radiusM) / this.shadowSide;
      shadowTexels.value.setComponent(index, isNeeded ? texelM : 0);
      const light = new OrthographicCamera(-radiusM, radiusM, radiusM, -radiusM, -CASTER_REACH * radiusM, 3 * radiusM);
      light.up.set(0.01, 0, 1);
      light.lookAt(sun.value.clone().negate());
      light.position.set(...orbit.focus).applyQuaternion(light.quaternion.clone().invert());
      light.position.divideScalar(texelM).round().multiplyScalar(texelM).applyQuaternion(light.quaternion);
      light.updateMatrixWorld();
      const fromEye = light.matrixWorldInverse.clone().multiply(new Matrix4().setPosition(camera.position));
      toShadows.value[index].copy(TO_TEXTURE).multiply(light.projectionMatrix).multiply(fromEye);
      if (!isNeeded) {
        renderer.initRenderTarget(map);
        continue;
      }
      renderer.setRenderTarget(map);
      renderer.clearDepth();
      renderer.render(casters, light);
    }
    casters.overrideMaterial = null;
    renderer.setRenderTarget(null);
  }
}
