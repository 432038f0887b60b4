/** A scene as the 3D view shows it. */

import { type Grid, middleOf, type Window, windowOf, xAt, yAt } from '../../core/geometry/grid.ts';
import { JsonDocument } from '../../core/input/document.ts';
import { RADIANS_PER_DEGREE } from '../../core/math/curves.ts';
import { applied, turnAbout, UP } from '../../core/math/rotation.ts';
import type { Surface } from '../../surface/surface.ts';
import { trueNorthDegrees } from '../../terrain/bodies/geography.ts';
import { gridOf, regionSchema, spacingOf } from '../../terrain/region.ts';
import { ambientOf, PICTURE_DEFAULTS } from '../picture/plan.ts';
import type { PreviewConfig } from '../preview.ts';
import type { Project } from '../project.ts';
import { layoutOver } from './layout.ts';
import type { SceneOutline, ViewScene } from './scene.ts';

const FINEST_M = 0.004;
const FINEST_PAINTED_M = 0.25;
/** Boulders are solids in the view from this many samples across. Below it, relief looks the same and costs less. */
const SOLID_SAMPLES = 10;
/** A preview with this much ambient light is taken to be under a sky. */
const SKY_AMBIENT = 0.06;

/** Makes models of all boulders that are large on the screen, in the layers of a config that is not yet validated. */
function makeRocksSolid(value: unknown): void {
  if (typeof value !== 'object' || value === null) return;
  const config = value as Record<string, unknown>;
  if (config.type === 'boulders') Object.assign(config, { models: { min_samples: SOLID_SAMPLES }, relief_range: {} });
  for (const layer of Array.isArray(config.layers) ? config.layers : [config.layer]) makeRocksSolid(layer);
}

export function viewedDocument(name: string, { text, hasSolidRocks }: { text: string; hasSolidRocks?: boolean }) {
  const document = new JsonDocument(name, text);
  if (hasSolidRocks) makeRocksSolid(document.value);
  return document;
}

/** Out to the centres of the outer cells, where a DEM is sure to have data. */
export function sampledWindow(grid: Grid): Window {
  const [, stepX, skewX, , skewY, stepY] = grid.transform;
  const transform = [xAt(grid, 0.5, 0.5), stepX, skewX, yAt(grid, 0.5, 0.5), skewY, stepY] as const;
  return windowOf(
    grid.width > 1 && grid.height > 1 ? { width: grid.width - 1, height: grid.height - 1, transform } : grid,
  );
}

function outlineOf(project: Project, surface: Surface): SceneOutline {
  const { body, ground, config, bake } = project;
  const grid = project.mainGrid() ?? (body.whole ? undefined : gridOf(regionSchema.parse({}), body));
  const finestM = Math.min(bake ? FINEST_PAINTED_M : FINEST_M, grid ? spacingOf(grid, body) : Infinity);
  const preview = config.outputs.find(({ type }) => type === 'preview') as PreviewConfig | undefined;
  const ambient = preview?.ambient ?? ambientOf(surface);
  const window = grid ? sampledWindow(grid) : (body.whole as Window);
  const [longitude, latitude] = [
    preview?.view_longitude ?? (window.minX + window.maxX) / 2,
    preview?.view_latitude ?? (window.minY + window.maxY) / 2,
  ].map((degrees) => degrees * RADIANS_PER_DEGREE);
  const layout = layoutOver(body, window, finestM);
  const spanM = grid ? Math.max(grid.width, grid.height) * spacingOf(grid, body) : Infinity;
  return {
    layout,
    spanM: layout.kind === 'globe' && spanM < layout.radiusM ? spanM : undefined,
    sun: {
      azimuthDegrees: preview?.sun_azimuth_degrees ?? PICTURE_DEFAULTS.sunAzimuth,
      elevationDegrees: preview?.sun_elevation_degrees ?? PICTURE_DEFAULTS.sunElevation,
    },
    northDegrees: grid ? trueNorthDegrees(body, ...middleOf(grid)) : 0,
    ambient,
    air: ground.hasWater || surface.land ? 'clear' : ambient >= SKY_AMBIENT ? 'dusty' : 'none',
    isInSea: bake !== undefined,
    hasRocks: ground.features.some(({ kind }) => kind === 'boulders'),
    needsOnlyHeights: !ground.hasWater && !surface.isMixed && !surface.scattering,
    facing: applied(turnAbout(UP, longitude), [Math.cos(latitude), 0, Math.sin(latitude)]),
  };
}

export async function configScene(project: Project): Promise<ViewScene> {
  const { body, ground, document } = project;
  const surface = await project.surfaceOf(ground);
  const outline = document.locating(() => outlineOf(project, surface));
  return {
    outline,
    body,
    ground: outline.hasRocks ? ground : undefined,
    surface,
  };
}
