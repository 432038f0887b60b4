import { cubeNodeCount } from '../../core/geometry/cube.ts';
import { cellSides, type Grid, middleOf, type Window, windowOf } from '../../core/geometry/grid.ts';
import { InputError, within } from '../../core/input/errors.ts';
import { type Sun, turned } from '../../surface/lighting.ts';
import { sunAt } from '../../surface/sky.ts';
import type { Surface } from '../../surface/surface.ts';
import type { Body } from '../../terrain/bodies/body.ts';
import { trueNorthDegrees } from '../../terrain/bodies/geography.ts';
import { cubeSpacingM } from '../../terrain/cube-surface.ts';
import { checkFeatureCount } from '../../terrain/features/source.ts';
import type { Ground } from '../../terrain/ground.ts';
import { spacingOf } from '../../terrain/region.ts';
import type { Light } from './canvas.ts';
import { type GlobeView, globeQ } from './globe.ts';
import { mapGrid } from './map.ts';

/** What is left out has a default. */
export interface PictureOptions {
  /** A UTC date in ISO 8601, which places the sun. */
  time?: string;
  sunAzimuth?: number;
  sunElevation?: number;
  ambient?: number;
  hillshade?: boolean;
  /** The most pixels along a side. */
  size?: number;
  /** Left out, a whole body with no smaller region is a globe, as is one with a longitude or latitude. */
  view?: 'map' | 'globe';
  /** The point under a globe's camera. Left out, it is the middle of a smaller region, or else 0, 0. */
  longitude?: number;
  latitude?: number;
}

export const PICTURE_DEFAULTS = { sunAzimuth: 315, sunElevation: 25, mapSize: 2048, globeSize: 1024 };
/** The light in shadows where none is asked for: a landscape has a sky. */
export const ambientOf = ({ land }: Surface): number => (land ? 0.15 : 0.02);
export const MAX_PICTURE_SIZE = 16_384;
/** A globe of this size holds about 500 MB of radii and shadows. */
const MAX_GLOBE_SIZE = 4096;

interface Checked {
  readonly width: number;
  readonly height: number;
  /** The extent whose ground is drawn. */
  readonly window: Window;
  readonly spacingM: number;
  readonly light: Light;
  /** At the picture's middle, from true north. */
  readonly sun: Sun;
  /** Roughly, on one core: for the relief and its shadows, and for painting the pixels. */
  readonly reliefNs: number;
  readonly paintNs: number;
}

export type MapPlan = Checked & { readonly view: 'map'; readonly grid: Grid };
export type GlobePlan = Checked & { readonly view: 'globe'; readonly camera: GlobeView };
/** A picture that has been checked and can be drawn. */
export type PicturePlan = MapPlan | GlobePlan;

interface Subject {
  readonly body: Body;
  readonly ground: Ground;
  groundToDraw(window: Window): Promise<Ground>;
  surfaceOf(ground: Ground): Promise<Surface>;
}

const MAP_PIXEL_NS = 80;
const HORIZON_SAMPLES = 150;
const GLOBE_NODE_NS = 200;
const GLOBE_SWEEP_NS = 350;
const GLOBE_PIXEL_NS = 400;

/** The times for a sample of the heights and for its shading, once the ground is known not to hold too many features. */
function costsOf(surface: Surface, light: Light, window: Window, spacingM: number) {
  const { ground } = surface;
  for (const source of ground.reliefFeatures) checkFeatureCount(source.kind, source.expectedCount(window, spacingM));
  const shadeNs = light.hillshade ? 0 : surface.coloursNs(spacingM);
  return { groundNs: ground.costNs(spacingM), shadeNs };
}

/** Whether a grid covers a whole body, give or take a cell. */
function isGlobal(grid: Grid): boolean {
  const { minX, minY, maxX, maxY } = windowOf(grid);
  const slack = 1.5 * Math.max(...cellSides(grid));
  return maxX - minX >= 360 - slack && maxY - minY >= 180 - slack;
}

async function planMap(subject: Subject, source: Grid, size: number, asked: Light): Promise<MapPlan> {
  const grid = mapGrid(source, size, subject.body);
  const light = { ...asked, sun: turned(asked.sun, trueNorthDegrees(subject.body, ...middleOf(grid))) };
  const { width, height } = grid;
  const [window, spacingM] = [windowOf(source), spacingOf(grid, subject.body)];
  const surface = await subject.surfaceOf(await subject.groundToDraw(window));
  const { groundNs, shadeNs } = costsOf(surface, light, window, spacingM);
  const reliefNs = light.hillshade ? 0 : (width + height) * HORIZON_SAMPLES * (MAP_PIXEL_NS + 2 * groundNs);
  const paintNs = width * height * (groundNs + shadeNs + MAP_PIXEL_NS);
  return { view: 'map', grid, width, height, window, spacingM, light, sun: asked.sun, reliefNs, paintNs };
}

async function planGlobe(subject: Subject, window: Window, camera: GlobeView, light: Light): Promise<GlobePlan> {
  const { size } = camera;
  if (size > MAX_GLOBE_SIZE) throw new InputError(`a globe may be at most ${MAX_GLOBE_SIZE} pixels wide, not ${size}`);
  const surface = await subject.surfaceOf(await subject.groundToDraw(window));
  const spacingM = cubeSpacingM(surface.ground, globeQ(size));
  const { groundNs, shadeNs } = costsOf(surface, light, window, spacingM);
  const reliefNs = cubeNodeCount(globeQ(size)) * (groundNs + GLOBE_NODE_NS) + size * size * GLOBE_SWEEP_NS;
  const paintNs = size * size * (shadeNs + GLOBE_PIXEL_NS);
  return {
    view: 'globe',
    camera,
    width: size,
    height: size,
    window,
    spacingM,
    light,
    sun: light.sun,
    reliefNs,
    paintNs,
  };
}

async function lightAt(subject: Subject, [x, y]: readonly number[], options: PictureOptions): Promise<Light> {
  const { time, ambient = ambientOf(await subject.surfaceOf(subject.ground)), hillshade = false } = options;
  const dated = time === undefined ? undefined : await within('time', () => sunAt(subject.body, x, y, time));
  const sun = {
    azimuthDegrees: options.sunAzimuth ?? dated?.azimuthDegrees ?? PICTURE_DEFAULTS.sunAzimuth,
    elevationDegrees: options.sunElevation ?? dated?.elevationDegrees ?? PICTURE_DEFAULTS.sunElevation,
  };
  return { sun, ambient, hillshade };
}

/** Chooses the view, and refuses what cannot be drawn. */
export async function planPicture(
  subject: Subject,
  grid: Grid | undefined,
  options: PictureOptions,
): Promise<PicturePlan> {
  const { mapSize, globeSize } = PICTURE_DEFAULTS;
  const { size, longitude, latitude, sunElevation = 0 } = options;
  const { body } = subject;
  const { whole } = body;
  const site = grid && !(whole && isGlobal(grid)) ? windowOf(grid) : undefined;
  const view = options.view ?? ((whole && !site) || (longitude ?? latitude) !== undefined ? 'globe' : 'map');
  if (view === 'map') {
    if (!grid) throw new InputError('there is no grid to draw; give the config a base, or an output with a region');
    if (sunElevation < 0) throw new InputError("on a map the sun's elevation must be from 0 to 90");
    return planMap(subject, grid, size ?? mapSize, await lightAt(subject, middleOf(grid), options));
  }
  if (!whole) throw new InputError('a globe needs a whole body, and this config is on a plane');
  const { minX, minY, maxX, maxY } = site ?? whole;
  const centre = { longitude: longitude ?? (minX + maxX) / 2, latitude: latitude ?? (minY + maxY) / 2 };
  const light = await lightAt(subject, [centre.longitude, centre.latitude], options);
  return planGlobe(subject, whole, { ...centre, size: size ?? globeSize, sun: light.sun }, light);
}
