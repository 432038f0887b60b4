import { formatNumber, InputError } from '../../../core/input/errors.ts';
import { type Area, ROUNDING } from '../area.ts';
import type { Request } from '../request.ts';
import { blender } from './blender.ts';
import { cesium } from './cesium.ts';
import { gazebo } from './gazebo.ts';
import { gltf } from './gltf.ts';
import { godot } from './godot.ts';
import { mujoco } from './mujoco.ts';
import type { TargetName } from './names.ts';
import type { Target, TargetPlan } from './target.ts';
import { terrarium } from './terrarium.ts';
import { unity } from './unity.ts';
import { unreal } from './unreal.ts';
import { usd } from './usd.ts';

const TARGETS: Record<TargetName, Target> = {
  unreal,
  unity,
  godot,
  gazebo,
  mujoco,
  usd,
  gltf,
  blender,
  terrarium,
  cesium,
};
/** Flattening a curved region is worth a warning once it stretches the corners by this much. */
const TOLERABLE_STRETCH = 0.01;

export function planTarget(area: Area, request: Request): TargetPlan & { warnings: string[] } {
  const { target, errorM, sharedEdges, tile } = request;
  if (errorM !== null && target !== 'gltf' && target !== 'blender')
    throw new InputError(`--error is for gltf and blender; ${target} keeps every sample`);
  if (!request.blend && target !== 'blender') throw new InputError(`--no-blend is for blender, not ${target}`);
  if (sharedEdges && target !== 'unreal')
    throw new InputError(`--shared-edges is for unreal; ${target} has one rule for edges`);
  if (tile !== null && (target === 'gazebo' || target === 'mujoco'))
    throw new InputError(`--tile is not for ${target}, which takes one heightmap`);
  if (tile !== null && target === 'cesium') throw new InputError('--tile is not for cesium, whose tiles have one size');
  if (request.horizonKm !== null && !['gltf', 'blender', 'usd'].includes(target))
    throw new InputError(`--horizon is for gltf, blender and usd; ${target} has one spacing`);
  const plan = TARGETS[target](area, request);
  const unread = Object.entries({
    gravity: request.gravity,
    time: request.time,
    zero: request.zero === 'datum' ? null : request.zero,
  }).find(([, value]) => value !== null);
  if (unread && plan.reads.length === 0)
    throw new InputError(`--${unread[0]} is not for ${target}, which holds true heights alone`);
  const { spacingM, projection, cornerM } = plan.sheets[plan.sheets.length - 1];
  const warnings: string[] = [];
  if (spacingM > area.spacingM * (1 + 2 * ROUNDING)) {
    warnings.push(
      `samples are ${formatNumber(spacingM)} m apart, not the source's ${formatNumber(area.spacingM)} m, ` +
        (target === 'godot'
          ? 'since Terrain3D takes none closer'
          : 'to keep this target to a usual size; give --spacing, or a smaller --extent'),
    );
  }
  const angle = Math.hypot(...cornerM) / area.source.body.meanRadiusM;
  const stretch = projection === 'azimuthal_equidistant' ? angle / Math.sin(angle) - 1 : 0;
  if (stretch > TOLERABLE_STRETCH)
    warnings.push(`flattening so much of the body stretches its corners by ${Math.round(100 * stretch)}%`);
  return { ...plan, warnings };
}
