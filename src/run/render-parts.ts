/** The tasks that a picture is cut into. */
import type { Grid, Window } from '../bodies/grid.ts';
import { type GlobeScene, shadeGlobeRows, sweepMeridians } from '../surface/globe.ts';
import { hillshadeGreys } from '../surface/hillshade.ts';
import type { Sun } from '../surface/lighting.ts';
import { lightMapRows } from '../surface/map.ts';
import { type CubeBand, cubeSpacingM, surfaceOnCube } from '../terrain/cube-surface.ts';
import { type ProjectHandle, projectOf } from './open.ts';

/** Some rows of a picture, or some of its meridians. */
export interface Span {
  first: number;
  count: number;
}

/** A project's ground over an extent. */
interface Site {
  handle: ProjectHandle;
  window: Window;
}

const groundAt = async ({ handle, window }: Site) => (await projectOf(handle)).groundOver(window);

export async function mapRows(input: Site & Span & { grid: Grid; sun: Sun }): Promise<Uint8Array> {
  return hillshadeGreys(lightMapRows(await groundAt(input), input.grid, input.first, input.count, input.sun));
}

export async function globeRadii(input: Site & { band: CubeBand }): Promise<Float32Array> {
  const ground = await groundAt(input);
  const p = surfaceOnCube(ground, input.band, cubeSpacingM(ground, input.band.q));
  const radiiM = new Float32Array(p.length / 3);
  for (let at = 0; at < p.length; at += 3) radiiM[at / 3] = Math.sqrt(p[at] ** 2 + p[at + 1] ** 2 + p[at + 2] ** 2);
  return radiiM;
}

export const globeSweep = ({ scene, first, count }: Span & { scene: GlobeScene }) =>
  sweepMeridians(scene, first, count);
export const globeRows = ({ scene, first, count }: Span & { scene: GlobeScene }) => shadeGlobeRows(scene, first, count);
