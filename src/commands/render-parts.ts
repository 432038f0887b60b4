/** The tasks that a picture is cut into. */
import type { Grid, Tile, Window } from '../core/geometry/grid.ts';
import type { Canvas, Light } from '../outputs/picture/canvas.ts';
import { type GlobeScene, sweepMeridians } from '../outputs/picture/globe.ts';
import { drawGlobeTile } from '../outputs/picture/globe-tile.ts';
import { type Edge, findHorizon } from '../outputs/picture/horizon.ts';
import { drawMapTile, type MapScene } from '../outputs/picture/map.ts';
import type { Sun } from '../surface/lighting.ts';
import type { Surface } from '../surface/surface.ts';
import { type CubeRows, cubeSpacingM, surfaceOnCube } from '../terrain/cube-surface.ts';
import { type ProjectHandle, projectOf } from './open.ts';

/** Some pixels of an edge, or some of a globe's meridians. */
export interface Span {
  first: number;
  count: number;
}

/** A project's ground over an extent. */
interface Site {
  handle: ProjectHandle;
  window: Window;
}

async function at<Result>({ handle, window }: Site, work: (surface: Surface) => Result): Promise<Result> {
  const project = await projectOf(handle);
  const surface = await project.surfaceOf(await project.groundToDraw(window));
  return project.document.locating(() => work(surface));
}

export const mapTile = (input: Site & { scene: MapScene; tile: Tile }) =>
  at(input, (surface) => drawMapTile(surface, input.scene, input.tile));

export const mapHorizon = (input: Site & Span & { grid: Grid; sun: Sun; edge: Edge }) =>
  at(input, ({ ground }) => findHorizon(ground, input.grid, input.sun, input.edge, input.first, input.count));

export const globeRadii = (input: Site & { band: CubeRows }) =>
  at(input, ({ ground }) => {
    const p = surfaceOnCube(ground, input.band, cubeSpacingM(ground, input.band.q), 'level');
    const radiiM = new Float32Array(p.length / 3);
    for (let i = 0; i < p.length; i += 3) radiiM[i / 3] = Math.sqrt(p[i] ** 2 + p[i + 1] ** 2 + p[i + 2] ** 2);
    return radiiM;
  });

export const globeSweep = ({ scene, first, count }: Span & { scene: GlobeScene }) =>
  sweepMeridians(scene, first, count);

export const globeTile = (input: Site & { scene: GlobeScene; light: Light; canvas: Canvas; tile: Tile }) =>
  at(input, (surface) => drawGlobeTile(surface, input.scene, input.light, input.canvas, input.tile));
