/** A picture through a camera, shared out over a pool. */

import { InputError, refuse, rewriteRefusal } from '../core/input/errors.ts';
import { group } from '../core/input/fields.ts';
import { validate } from '../core/input/validate.ts';
import { png } from '../formats/png.ts';
import type { AirKind } from '../outputs/camera/air.ts';
import { costOf } from '../outputs/camera/plan.ts';
import { printed } from '../outputs/camera/print.ts';
import { MAX_FRAME_SIDE, viewFields } from '../outputs/camera/schema.ts';
import type { PictureOptions } from '../outputs/picture/plan.ts';
import { ROWS, rigOf } from './oblique-part.ts';
import type { OpenProject } from './open.ts';
import type { Pool } from './tasks.ts';

export interface ObliqueOptions {
  /** The x, y and height of a camera. */
  from?: readonly number[];
  /** Those of the place that it faces. */
  at?: readonly number[];
  /** Measures both heights from the ground, and not from the datum. */
  aboveGround?: boolean;
  /** Degrees from the left edge to the right. */
  fov?: number;
  air?: AirKind | 'auto';
}

const [WIDTH, ASPECT, DETAIL] = [1920, 16 / 9, 1.4];
const OPTION_NAMES: Record<string, string> = {
  position: 'from',
  look_at: 'at',
  fov_degrees: 'fov',
  above_ground: 'aboveGround',
};

/** @internal */
export async function planOblique({ project, handle }: OpenProject, options: PictureOptions & ObliqueOptions) {
  const { size: width = WIDTH } = options;
  if (width > MAX_FRAME_SIDE) refuse('size', `must be at most ${MAX_FRAME_SIDE} through a camera, not ${width}`);
  const height = Math.round(width / ASPECT);
  const fields = {
    position: options.from,
    look_at: options.at,
    above_ground: options.aboveGround,
    fov_degrees: options.fov,
    air: options.air,
    time: options.time,
    sun_azimuth_degrees: options.sunAzimuth,
    sun_elevation_degrees: options.sunElevation,
    ambient: options.ambient,
  };
  const byOption = (error: InputError) => {
    const name = OPTION_NAMES[error.place.path?.[0] as string];
    return name ? new InputError(error.reason, { path: [name] }) : error;
  };
  const view = rewriteRefusal(
    () => validate(group('View', viewFields), { ...fields, width, height, detail: DETAIL }),
    byOption,
  );
  const rig = await rewriteRefusal(() => rigOf(project, view), byOption);
  const costNs = costOf(rig, width * height);
  return {
    view: 'oblique' as const,
    width,
    height,
    spacingM: rig.footprintM,
    sun: rig.sun,
    costNs,
    async draw(pool: Pool, advance: (costNs: number) => void) {
      const [radiance, count] = [new Float32Array(rig.bands * width * height), Math.ceil(height / ROWS)];
      let at = 0;
      for await (const rows of pool.inOrder('obliqueRows', count, (index) => ({ handle, view, row: index * ROWS }))) {
        radiance.set(rows, at);
        at += rows.length;
        advance(costNs / count);
      }
      return png(view, rig.bands === 3 ? 'rgb' : 'grey', printed(radiance, rig.bands));
    },
  };
}
