/** Draws a map on a ball. Each pixel finds its own place on the sphere, so the outline is round at any zoom. */
import { Camera, CanvasTexture, Mesh, PlaneGeometry, RepeatWrapping, ShaderMaterial, Vector2 } from 'three';
import { startRenderer } from '../../view3d/quality.ts';
import type { Orbit } from './orbit.ts';

const vertexShader = `
uniform vec2 halfScreen;
varying vec2 at;
void main() {
  at = position.xy * halfScreen;
  gl_Position = vec4(position.xy, 0, 1);
}`;

const fragmentShader = `
uniform sampler2D map;
uniform vec2 facing;
uniform float realism;
varying vec2 at;
const float PI = 3.14159265;
const vec3 SPACE = vec3(0.035, 0.04, 0.055);
const vec3 AIR = vec3(0.42, 0.62, 0.95);
const vec3 SUN = normalize(vec3(-0.4, 0.45, 0.8));

void main() {
  float radius = length(at);
  vec3 normal = vec3(at, sqrt(max(0.0, 1.0 - radius * radius)));
  float north = normal.y * cos(facing.y) + normal.z * sin(facing.y);
  float outward = normal.z * cos(facing.y) - normal.y * sin(facing.y);
  vec2 uv = vec2((facing.x + atan(at.x, outward)) / (2.0 * PI), 0.5 + atan(north, length(vec2(at.x, outward))) / PI);
  // Longitude jumps by a whole turn behind a pole, which must not read as a steep gradient.
  vec2 across = dFdx(uv);
  vec2 down = dFdy(uv);
  vec3 ground = textureGrad(map, uv, across - round(across), down - round(down)).rgb;

  float light = mix(mix(0.8, 0.42, realism), 1.04, smoothstep(-0.25, 0.85, dot(normal, SUN)));
  ground = mix(ground, AIR, 0.55 * realism * pow(1.0 - normal.z, 3.0)) * light;
  vec3 sky = mix(SPACE, AIR, mix(0.08, 0.45, realism) * light * exp(-45.0 * max(0.0, radius - 1.0)));
  gl_FragColor = vec4(mix(sky, ground, clamp((1.0 - radius) / fwidth(radius), 0.0, 1.0)), 1);
}`;

export function startBall(canvas: HTMLCanvasElement, orbit: Orbit) {
  const { renderer, quality } = startRenderer(canvas);
  const uniforms = {
    map: { value: null as CanvasTexture<OffscreenCanvas> | null },
    facing: { value: new Vector2() },
    halfScreen: { value: new Vector2() },
    realism: { value: 0 },
  };
  const material = new ShaderMaterial({ uniforms, vertexShader, fragmentShader, depthTest: false });
  const screen = new Mesh(new PlaneGeometry(2, 2), material);
  screen.frustumCulled = false;
  let frame = 0;

  function draw(): void {
    frame = 0;
    const { clientWidth, clientHeight } = canvas;
    const { longitude, latitude, radiusPx } = orbit.poseOn(canvas);
    uniforms.facing.value.set(longitude % (2 * Math.PI), latitude);
    uniforms.halfScreen.value.set(clientWidth, clientHeight).divideScalar(2 * radiusPx);
    const size = new Vector2(clientWidth, clientHeight);
    if (!renderer.getSize(new Vector2()).equals(size))
      renderer.setDrawingBufferSize(clientWidth, clientHeight, quality.pixelRatio);
    renderer.render(screen, new Camera());
  }
  const redraw = () => {
    frame ||= requestAnimationFrame(draw);
  };

  return {
    redraw,
    /** A map that is not a picture of the planet gets less shade and haze, so that its key can still be read. */
    show(picture: OffscreenCanvas, isRealistic: boolean): void {
      uniforms.map.value?.dispose();
      uniforms.map.value = Object.assign(new CanvasTexture(picture), {
        wrapS: RepeatWrapping,
        anisotropy: quality.anisotropy,
      });
      uniforms.realism.value = Number(isRealistic);
      redraw();
    },
    stop(): void {
      cancelAnimationFrame(frame);
      renderer.dispose();
      renderer.forceContextLoss();
    },
  };
}

export type Ball = ReturnType<typeof startBall>;
